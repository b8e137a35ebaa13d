#include "ui/editor/completion_popup.h"

#include "ui/theme/controls.h"

#include <QCoreApplication>
#include <QKeyEvent>

#include <algorithm>

namespace daybook {
namespace {

QString iconOfCompletion(design::Completion::Kind kind) {
    using enum design::Completion::Kind;
    switch (kind) {
    case Model: return "table";
    case Source: return "database";
    case Var: return "code";
    case Macro: return "macro";
    case Setting: return "settings";
    case Column: return "list";
    case Value: break;
    }
    return "dot";
}

} // namespace

CompletionPopup::CompletionPopup(Bridge& bridge, QWidget* window) : ItemList(window), m_bridge(bridge) {
    setObjectName("completions");
    setRole(this, "popup");
    setViewportMargins(0, 0, 0, 0);
    setFont(theme::font(theme::Font::SmallCode));
    setFocusPolicy(Qt::NoFocus);
    hide();
    connect(this, &ItemList::picked, this, &CompletionPopup::accept);
}

void CompletionPopup::attach(CodeEditor* editor, std::string file) {
    dismiss();
    if (m_editor) {
        m_editor->removeEventFilter(this);
        m_editor->disconnect(this);
    }
    m_editor = editor;
    m_file = std::move(file);
    if (!editor)
        return;
    editor->installEventFilter(this);
    connect(editor, &CodeEditor::typed, this, [this] { look(false); });
    connect(editor, &QsciScintillaBase::SCN_UPDATEUI, this, [this](int updated) {
        if ((updated & QsciScintillaBase::SC_UPDATE_CONTENT) != 0 && isVisible() && !m_worker.busy())
            look(false);
        else if ((updated & QsciScintillaBase::SC_UPDATE_CONTENT) == 0)
            hide();
    });
}

void CompletionPopup::look(bool asked) {
    if (!m_editor || !m_bridge.workspace() || m_editor->isLarge())
        return;
    const int caret = m_editor->position();
    m_worker.start([workspace = *m_bridge.workspace(), file = m_file, text = std::string(m_editor->bytes()),
                    caret](std::stop_token) { return design::complete(workspace, file, text, caret); },
                   [this, asked, caret](design::Completions found) {
                       if (m_editor && m_editor->position() == caret)
                           present(std::move(found), asked);
                       else
                           hide();
                   });
}

void CompletionPopup::present(design::Completions found, bool asked) {
    m_found = std::move(found);
    const std::string_view before = m_editor->bytes().substr(0, m_editor->position());
    const std::string_view typed = before.substr(m_found.from);
    const bool prompted = before.ends_with('\'') || before.ends_with('"') || before.ends_with('.');
    if (m_found.items.empty() || (!asked && ((typed.empty() && !prompted) || m_found.items[0].name == typed)))
        return hide();
    std::vector<ListItem> items;
    items.reserve(m_found.items.size());
    for (const design::Completion& item : m_found.items)
        items.push_back({iconOfCompletion(item.kind), toQt(item.name), toQt(maskSecrets(item.detail))});
    setItems(std::move(items));
    setCurrentRow(0);
    m_enterAccepts = asked || m_found.items[0].kind != design::Completion::Kind::Column;

    resize(400, std::min(model()->rowCount(), 8) * rowHeight + 2 * frameWidth());
    const QPoint word =
        m_editor->viewport()->mapTo(parentWidget(), m_editor->pointOf(static_cast<int>(m_found.from)));
    const int below = word.y() + m_editor->textHeight(0) + 2;
    move(std::clamp(word.x() - 37, 0, std::max(0, parentWidget()->width() - width())),
         below + height() <= parentWidget()->height() ? below : word.y() - height() - 2);
    raise();
    show();
}

bool CompletionPopup::eventFilter(QObject* watched, QEvent* event) {
    // An editor that is being destroyed is no longer one, and `m_editor` does not yet know.
    if (!qobject_cast<CodeEditor*>(watched))
        return ItemList::eventFilter(watched, event);
    if (event->type() == QEvent::FocusOut)
        dismiss();
    if (event->type() != QEvent::KeyPress || !isVisible())
        return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    return (press->modifiers() & ~Qt::KeypadModifier) == Qt::NoModifier && takeEditorKey(press->key());
}

bool CompletionPopup::takeEditorKey(int key) {
    const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
    // While a newer list is on its way, the one shown may not fit what has been typed.
    if (key == Qt::Key_Escape || (enter && (!m_enterAccepts || m_worker.busy()))) {
        dismiss();
        return !enter;
    }
    m_enterAccepts = m_enterAccepts || key == Qt::Key_Up || key == Qt::Key_Down;
    return takeKey(key == Qt::Key_Tab ? Qt::Key_Return : key);
}

void CompletionPopup::accept(int row) {
    const std::string text = m_found.items[row].insert;
    dismiss();
    m_editor->SendScintilla(QsciScintilla::SCI_SETSEL, m_found.from, static_cast<long>(m_editor->position()));
    const bool call = text.ends_with('(');
    m_editor->SendScintilla(QsciScintilla::SCI_REPLACESEL,
                            text.substr(0, text.size() - (call ? 1 : 0)).c_str());
    if (call) {
        QKeyEvent bracket(QEvent::KeyPress, Qt::Key_ParenLeft, Qt::NoModifier, "(");
        QCoreApplication::sendEvent(m_editor, &bracket);
    }
    if (call || text.ends_with('=') || text.ends_with(' '))
        look(true);
}

void CompletionPopup::dismiss() {
    m_worker.cancel();
    hide();
}

} // namespace daybook
