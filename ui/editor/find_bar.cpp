#include "ui/editor/find_bar.h"

#include "ui/theme/controls.h"

#include <QKeyEvent>

#include <algorithm>

namespace daybook {
namespace {

using Scintilla = QsciScintillaBase;

constexpr std::size_t maxMarkedMatches = 5000;

} // namespace

FindBar::FindBar(QWidget* parent)
    : QWidget(parent), m_find(new SearchField(tr("Find"))), m_replacement(new QLineEdit),
      m_count(makeLabel({}, theme::Font::Caption)) {
    m_find->edit()->setObjectName("find");
    m_replacement->setObjectName("replacement");
    m_replacement->setPlaceholderText(tr("Replace with"));
    m_count->setMinimumWidth(72);
    m_count->setAlignment(Qt::AlignCenter);
    QVBoxLayout* column = flushColumn(this);
    const auto add = [this](QHBoxLayout* row, QAbstractButton* button, auto act) {
        row->addWidget(button);
        connect(button, &QAbstractButton::clicked, this, act);
    };
    QHBoxLayout* finding = addBar(column);
    finding->addWidget(m_find, 1);
    finding->addWidget(m_count);
    add(finding, makeIconButton("chevron-up", tr("Previous match")), [this] { step(false); });
    add(finding, makeIconButton("chevron-down", tr("Next match")), [this] { step(true); });
    add(finding, makeIconButton("close", tr("Close the find bar")), [this] { dismiss(); });
    QHBoxLayout* replacing = addBar(column);
    replacing->addWidget(m_replacement, 1);
    add(replacing, makeButton(tr("Replace")), [this] { replaceOne(); });
    add(replacing, makeButton(tr("Replace all")), [this] { replaceEvery(); });
    m_replaceRow = replacing->parentWidget();
    m_findPause.setSingleShot(true);
    m_markPause.setSingleShot(true);
    connect(&m_findPause, &QTimer::timeout, this, &FindBar::findTyped);
    connect(&m_markPause, &QTimer::timeout, this, &FindBar::markMatches);
    connect(m_find, &SearchField::changed, this, [this] {
        m_editor && m_editor->isLarge() ? m_findPause.start(CodeView::typingPause) : findTyped();
    });
    hide();
}

void FindBar::findTyped() {
    if (m_editor)
        selectFrom(m_editor->SendScintilla(Scintilla::SCI_GETSELECTIONSTART), true);
}

void FindBar::attach(CodeEditor* editor) {
    if (m_editor) {
        m_editor->clearMarks(CodeView::Found);
        m_editor->disconnect(this);
    }
    m_editor = editor;
    if (!editor)
        return hide();
    // Scintilla must not be searched from within its own notice of a change.
    connect(editor, &QsciScintilla::textChanged, this, [this] {
        if (isVisible() && !m_replacing)
            m_markPause.start(m_editor->isLarge() ? CodeView::typingPause : std::chrono::milliseconds());
    });
    markMatches();
}

void FindBar::open(bool replacing) {
    if (!m_editor)
        return;
    m_replaceRow->setVisible(replacing);
    show();
    m_find->begin(m_editor->selectedText());
    markMatches();
}

void FindBar::step(bool forward) {
    if (m_editor)
        selectFrom(m_editor->SendScintilla(forward ? Scintilla::SCI_GETSELECTIONEND
                                                   : Scintilla::SCI_GETSELECTIONSTART),
                   forward);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QWidget::keyPressEvent(event);
    else if (m_replacement->hasFocus())
        replaceOne();
    else
        step(!event->modifiers().testFlag(Qt::ShiftModifier));
}

std::optional<FindBar::Match> FindBar::search(long from) const {
    const design::SearchQuery query = m_find->query();
    if (query.text.empty() || from > m_editor->length())
        return std::nullopt;
    m_editor->SendScintilla(Scintilla::SCI_SETSEARCHFLAGS,
                            (query.matchCase ? Scintilla::SCFIND_MATCHCASE : 0) |
                                (query.wholeWord ? Scintilla::SCFIND_WHOLEWORD : 0) |
                                (query.regex ? Scintilla::SCFIND_REGEXP | Scintilla::SCFIND_POSIX : 0));
    m_editor->SendScintilla(Scintilla::SCI_SETTARGETRANGE, from, static_cast<long>(m_editor->length()));
    const long begin =
        m_editor->SendScintilla(Scintilla::SCI_SEARCHINTARGET, query.text.size(), query.text.data());
    return begin < 0 ? std::nullopt
                     : std::optional(Match{begin, m_editor->SendScintilla(Scintilla::SCI_GETTARGETEND)});
}

std::vector<FindBar::Match> FindBar::matches() const {
    std::vector<Match> found;
    for (auto match = search(0); match && found.size() < maxMarkedMatches;
         match = search(std::max(match->second, match->first + 1)))
        found.push_back(*match);
    return found;
}

long FindBar::replaceTarget() {
    const QByteArray text = m_replacement->text().toUtf8();
    m_editor->SendScintilla(m_find->query().regex ? Scintilla::SCI_REPLACETARGETRE
                                                  : Scintilla::SCI_REPLACETARGET,
                            text.size(), text.constData());
    return m_editor->SendScintilla(Scintilla::SCI_GETTARGETEND);
}

void FindBar::replaceOne() {
    long from = m_editor->SendScintilla(Scintilla::SCI_GETSELECTIONSTART);
    if (search(from) == Match{from, m_editor->SendScintilla(Scintilla::SCI_GETSELECTIONEND)})
        from = replaceTarget();
    selectFrom(from, true);
}

void FindBar::replaceEvery() {
    m_replacing = true;
    m_editor->beginUndoAction();
    int count = 0;
    for (auto match = search(0); match; ++count)
        match = search(replaceTarget() + (match->first == match->second ? 1 : 0));
    m_editor->endUndoAction();
    m_replacing = false;
    markMatches();
    m_count->setText(tr("%1 replaced").arg(count));
}

void FindBar::selectFrom(long position, bool forward) {
    const std::vector<Match> found = matches();
    std::optional<Match> next;
    if (!found.empty()) {
        const auto after = std::ranges::lower_bound(found, position, {}, &Match::first);
        next = forward                  ? search(position).value_or(found.front())
               : after == found.begin() ? found.back()
                                        : after[-1];
    }
    if (next) {
        m_editor->ensureLineVisible(m_editor->lineOf(static_cast<int>(next->first)));
        m_editor->SendScintilla(Scintilla::SCI_SETSEL, next->first, next->second);
    }
    mark(isVisible() ? found : std::vector<Match>());
}

void FindBar::markMatches() {
    if (m_editor)
        mark(isVisible() ? matches() : std::vector<Match>());
}

void FindBar::mark(const std::vector<Match>& found) {
    m_editor->clearMarks(CodeView::Found);
    for (const auto& [begin, end] : found)
        m_editor->mark(CodeView::Found, begin, end - begin);
    const auto current =
        std::ranges::find(found, m_editor->SendScintilla(Scintilla::SCI_GETSELECTIONSTART), &Match::first);
    const QString total = QString::number(found.size()) + (found.size() == maxMarkedMatches ? "+" : "");
    if (found.empty())
        m_count->setText(m_find->query().text.empty() ? QString() : tr("No matches"));
    else
        m_count->setText(current == found.end() ? tr("%1 found").arg(total)
                                                : tr("%1 of %2").arg(current - found.begin() + 1).arg(total));
}

void FindBar::dismiss() {
    hide();
    markMatches();
    m_editor->setFocus();
}

} // namespace daybook
