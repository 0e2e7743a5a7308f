"""Cards, and the page that arranges them: its actions, markup, styles and JavaScript."""
