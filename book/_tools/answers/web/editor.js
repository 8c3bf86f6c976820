// The code editor, which pack.js bundles into one script. Its colours are in exercises.css.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

kl.makeEditor = ({ text, label, onChange, onRun }) => {
  let fromOutside = false;
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of((update) => update.docChanged && !fromOutside && onChange()),
    ],
  });
  return {
    element: view.dom,
    get value() {
      return view.state.doc.toString();
    },
    set value(text) {
      fromOutside = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      fromOutside = false;
    },
    focus(anchor = view.state.selection.main.head) {
      view.dispatch({ selection: { anchor } });
      view.focus();
    },
    indent: (more) => (more ? indentMore : indentLess)(view),
  };
};
