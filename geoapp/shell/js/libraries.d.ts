// What the modules use of Bokeh, Panel and Pyodide. Their insides go unchecked here.

// biome-ignore lint/suspicious/noExplicitAny: Bokeh's views have no stable, public types.
type BokehObject = any;
declare const Bokeh: BokehObject;

// biome-ignore lint/suspicious/noExplicitAny: Pyodide's proxy has whatever the Python object has.
type PythonObject = any;

interface PanelModel {
  scene: string;
  relay: string;
  document: BokehObject;
  send_msg(text: string): void;
  on(event: "msg:custom", listener: (buffer: ArrayBuffer) => void): void;
}
