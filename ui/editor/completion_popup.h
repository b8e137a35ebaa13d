#pragma once

#include "design/aids/completion.h"
#include "ui/bridge/bridge.h"
#include "ui/editor/code_editor.h"
#include "ui/theme/item_list.h"

#include <QPointer>

namespace daybook {

/// Offers what could stand at the caret, as one types. The editor keeps the focus.
class CompletionPopup : public ItemList {
    Q_OBJECT
public:
    /// It is drawn over `window`, so that a short editor does not clip it.
    CompletionPopup(Bridge& bridge, QWidget* window);

    void attach(CodeEditor* editor, std::string file);
    /// Even where nothing has been typed yet.
    void offer() { look(true); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void look(bool asked);
    void present(design::Completions found, bool asked);
    bool takeEditorKey(int key);
    void accept(int row);
    void dismiss();

    Bridge& m_bridge;
    QPointer<CodeEditor> m_editor;
    std::string m_file;
    design::Completions m_found;
    /// Enter makes a new line in plain SQL, unless the arrows have been used in the list.
    bool m_enterAccepts = false;
    Worker m_worker;
};

} // namespace daybook
