// The types that the modules' JSDoc comments share. Only the checker reads this file.

type Store = import("geoapp/page/store.js").Store;
type Figure = import("geoapp/pictures/figure.js").Figure;
type Database = import("geoapp/work/database.js").Database;
type LiveBackend = import("geoapp/backends/live-backend.js").LiveBackend;

/** An element that may be a field or a button. Its `type` or a selector tells which. */
type Control = HTMLInputElement;

// ---- A page, before it has any numbers

interface Scene {
  lesson: string;
  owns_page: boolean;
  links: Record<string, string>;
  max_file_bytes: number;
  /** Whether a larger file of data is compressed or thinned, and not refused. */
  fits_files: boolean;
  markup: string;
  css: string;
  fonts: Record<string, string>;
  themes: Record<string, Record<string, string>>; // Colours, by theme and then by role.
  pictures: Record<string, Picture>;
}

interface Picture {
  figure: object; // For Bokeh to embed.
  drag: string;
  keeps_shape: boolean;
  marks: Record<string, Mark>;
}

interface Mark {
  kind: string;
  columns: string[];
  drawn: boolean;
  focus: boolean;
  hover: boolean;
  reach: number;
  tap: string;
  drag: string;
  tip: string;
}

type Point = [x: number, y: number];
type Scale = (x: number, y: number) => Point;
type Numbers = (Uint8Array | Float32Array | Float64Array) & { shape?: number[] };
type Column = Numbers | ((string | number)[] & { shape?: undefined });
type Columns = Record<string, Column>;

// ---- Actions go out, and frames come back

interface Action {
  do: string;
  [detail: string]: unknown;
}

/** Whatever answers a page's actions: Python, or a recording. */
interface Backend {
  live: boolean;
  sent: number;
  /** The number of the newest action, which may still be waiting to be sent. */
  readonly newest: number;
  handled: number;
  accepts(action: Action): boolean;
  send(action: Action): void;
  stream(action: Action): void;
  release(): void;
}

/** The values that have changed. Most keys are named only by the markup, or by a picture. */
type Frame = Partial<Values> & Record<string, unknown>;

/** The values that a module reads by name. */
interface Values {
  epoch: number;
  running: boolean;
  chosen: string[] | null;
  shown: string[];
  tab: string;
  selection: string;
  lit: string[];
  tone: string;
  problem: string;
  exercise: string;
  passed: string;
  enlarged: string;
  has_history: boolean;
  // A tour.
  tour: string;
  step: string;
  step_text: string;
  step_controls: string[];
  step_lead: string;
  predicted: number;
  reveal: string;
  finished: string;
  drafted: string;
  // Questions, by their keys.
  replies: Record<string, string>;
  reply_states: Record<string, string>;
  // The connection.
  handled: number;
  needs_no_answer: boolean;
  lost: boolean;
  full: boolean;
  turned_away: unknown;
  turn_in: number;
  sending: Task | null;
  task: Task | null;
  cancelled: string;
  piece: Uint8Array;
  at: number;
  of: number;
  // Files and links.
  download: Uint8Array<ArrayBuffer>;
  download_name: string;
  download_advice: string;
  undelivered: string;
  undelivered_file: File;
  copy: string;
  carried: string;
  frame_title: string;
  // Kept work.
  identifier: string;
  needs_identifier: boolean;
  identified: Identity;
  keep: Note[];
  handover: Note;
  assigned: { edition: Edition; others: string[] };
  unbundled: { notes: Note[]; news: string };
  unkept: boolean;
  passed_link: string;
  address: string;
}

/** An action that is on its way to Python, or that Python is at work on. */
interface Task {
  name: string;
  label: string;
  share: number;
}

// ---- A snapshot

interface Reel {
  frames: Frame[];
  answers: Record<string, Frame>;
  opens: "first" | "last" | "playing";
  selects: string;
}

interface Recording {
  packed: string;
  reels: [name: string, contents: Pick<Reel, "opens" | "selects"> & { sizes: number[]; names: string[] }][];
}

// ---- Work that the browser keeps

/** Whose variant of an exercise: as it was typed, and in the form that is compared. */
interface Identity {
  identifier: string;
  variant: string;
}

/** What Python says of a piece of work. */
interface About extends Partial<Identity> {
  lesson: string;
  exercise: string;
  address: string;
  title: string;
  edition?: string;
  summary: string;
  markable: boolean; // Whether it is on an exercise, other than a lesson's own tour.
}

/** An assigned exercise as it is today, from terms.py. */
interface Edition {
  name: string;
  lesson: string;
  title: string;
  edition: string;
  terms: [digest: string, name: string][];
}

interface WorkRecord extends Partial<About> {
  id: string | null;
  time: number;
  student: string;
  answer: string;
  chosen?: number; // When it last became the piece that counts for its exercise.
  startedOver?: boolean;
  slot?: string; // Only an embed has one.
}

type StoredRecord = WorkRecord & About & { id: string };

interface Parts {
  run?: { own?: Record<string, string>; [key: string]: unknown };
  asked?: { edition: string; terms: Record<string, string> };
  standing?: { unmet: string[]; unanswered: string[]; predictions: Record<string, number> };
  [name: string]: unknown;
}

/** A change to the work, from Python. */
interface Note {
  put?: Parts;
  drop?: string[];
  about?: About;
  student?: string;
  answer?: string;
  begins?: string;
  refusal?: string;
  can_wait?: boolean;
  replaces?: boolean;
  started_over?: boolean;
  chosen?: boolean; // The student asked for this work, so it counts from now on.
  passed_link?: string; // An address whose own run was not opened, since the student has work here.
}

/** From one of the browser's tabs to the others. Each text is the id of a piece of work. */
interface TabMessage {
  asks?: string;
  holds?: string;
  wrote?: string;
  discarded?: string;
  chose?: boolean; // Other work may count now.
  forgot?: boolean;
}

// ---- The browser edition. Addresses start at the site's root.

interface Plan {
  root: string;
  pages: Record<string, SitePage>;
  notices: string;
  bokeh: string;
  worker: string;
  service_worker: string;
  python: PythonFiles;
  /** The hash of each file, as `fetch` checks it. */
  assets: Record<string, string>;
  build: string;
}

/** A lesson has a scene, a frame and one for each tour, and the front page has the gallery. */
type SitePage = Record<"title" | "scene" | "frame" | "gallery", string> & {
  tours: Record<string, string>;
  /** Its keys in `PythonFiles.data`. */
  data: string[];
};

type Bundle = [name: string, bytes: Uint8Array<ArrayBuffer>][];

interface PythonFiles extends Record<"loader" | "runtime" | "wasm" | "lock" | "stdlib", string> {
  libraries: string;
  geoapp: string;
  workbooks: string;
  snapshots: string;
  /** The address of each file of data, which only its own lessons fetch. */
  data: Record<string, string>;
  bytes: number;
}

type Progress = Record<"received" | "bytes" | "done" | "steps", number>;

interface Values {
  held: import("geoapp/backends/patient-backend.js").Call[];
  has_kept_work: boolean;
}

/** As much as service-worker.js uses. TypeScript's own types for it clash with those of the DOM. */
interface ServiceWorkerScope {
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(
    type: "install" | "fetch" | "message",
    listener: (
      event: MessageEvent & {
        request: Request;
        respondWith(response: Promise<Response>): void;
        waitUntil(work: Promise<void>): void;
      },
    ) => void,
  ): void;
}
