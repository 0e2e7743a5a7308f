"""What only the instructor's commands need: submissions, marks and gradebooks."""
