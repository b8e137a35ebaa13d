#include "ui/editor/editor_tabs.h"

#include "base/lines.h"
#include "design/aids/references.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/modal.h"

#include <QFileInfo>

#include <algorithm>

namespace daybook {
namespace {

std::vector<FileEditor*> modifiedAmong(std::vector<FileEditor*> editors) {
    std::erase_if(editors, [](const FileEditor* editor) { return !editor->modified(); });
    return editors;
}

QString namesOf(const std::vector<FileEditor*>& editors) {
    QStringList names;
    for (const FileEditor* editor : editors)
        names << QFileInfo(toQt(editor->file())).fileName();
    return QLocale().createSeparatedList(names);
}

} // namespace

EditorTabs::EditorTabs(Bridge& bridge, QWidget* window)
    : m_bridge(bridge), m_tabs(new QTabBar), m_pages(new QStackedWidget), m_empty(new EmptyState),
      m_findBar(new FindBar), m_completions(new CompletionPopup(bridge, window)) {
    setRole(this, "surface");
    m_tabs->setObjectName("files");
    m_tabs->setMovable(true);
    m_tabs->setExpanding(false);
    m_tabs->setFocusPolicy(Qt::NoFocus);
    QVBoxLayout* column = flushColumn(this);
    QHBoxLayout* bar = addBar(column);
    bar->setContentsMargins(5, 0, 0, 1);
    bar->addWidget(m_tabs);
    column->addWidget(m_findBar);
    column->addWidget(m_pages, 1);
    m_pages->addWidget(m_empty);

    connect(m_tabs, &QTabBar::currentChanged, this, &EditorTabs::followTab);
    connect(&bridge, &Bridge::projectChanged, this, [this] {
        if (!m_bridge.currentNode())
            followFile();
    });
    connect(&bridge, &Bridge::editRequested, this, [this](const design::Edit& edit) { applyEdit(edit, 3); });
    connect(&bridge, &Bridge::fileRequested, this, [this](const std::string& file, Span span) {
        FileEditor* editor = open(file);
        if (span != Span{})
            editor->setFocus();
        if (span.line > 0)
            editor->whenReady([editor, span] { editor->code()->goTo(span); });
    });
    bridge.setSavePrompt([this](std::function<void()> saved) { offerToSave(std::move(saved)); });
}

FileEditor* EditorTabs::current() const {
    return m_tabs->tabData(m_tabs->currentIndex()).value<FileEditor*>();
}

std::vector<FileEditor*> EditorTabs::editors() const {
    std::vector<FileEditor*> all;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        if (auto* editor = m_tabs->tabData(tab).value<FileEditor*>())
            all.push_back(editor);
    return all;
}

FileEditor* EditorTabs::find(const std::string& file) const {
    const auto all = editors();
    const auto found = std::ranges::find(all, file, &FileEditor::file);
    return found == all.end() ? nullptr : *found;
}

int EditorTabs::tabOf(const FileEditor* editor) const {
    const auto all = editors();
    return static_cast<int>(std::ranges::find(all, editor) - all.begin());
}

FileEditor* EditorTabs::open(const std::string& file) {
    FileEditor* editor = find(file);
    if (!editor) {
        editor = new FileEditor(m_bridge, m_disk, file);
        m_pages->addWidget(editor);
        const QSignalBlocker quiet(m_tabs);
        const int tab = m_tabs->addTab(plainCaption(QFileInfo(toQt(file)).fileName()));
        m_tabs->setTabData(tab, QVariant::fromValue(editor));
        m_tabs->setTabToolTip(tab, plainTip(toQt(file)));
        QToolButton* closer = makeIconButton("close", tr("Close"));
        setRole(closer, "close");
        closer->setFixedSize(18, 18);
        closer->setIconSize({14, 14});
        closer->setFocusPolicy(Qt::NoFocus);
        m_tabs->setTabButton(tab, QTabBar::RightSide, closer);
        connect(closer, &QToolButton::clicked, editor, &FileEditor::closeRequested);
        connect(editor, &FileEditor::closeRequested, this, [this, editor] { close({editor}); });
        connect(editor, &FileEditor::stateChanged, this, [this, editor] { dressTab(editor); });
        connect(editor->code(), &QsciScintilla::cursorPositionChanged, this, &EditorTabs::currentChanged);
        connect(editor->code(), &CodeEditor::definitionRequested, this, &EditorTabs::goToDefinition);
        editor->whenReady([this, editor] { markProblems(editor); });
    }
    m_tabs->setCurrentIndex(tabOf(editor));
    followTab();
    return editor;
}

void EditorTabs::showNext(int step) {
    if (m_tabs->count() > 0)
        m_tabs->setCurrentIndex((m_tabs->currentIndex() + step + m_tabs->count()) % m_tabs->count());
}

void EditorTabs::followTab() {
    FileEditor* editor = current();
    m_pages->setCurrentWidget(editor ? static_cast<QWidget*>(editor) : m_empty);
    m_findBar->attach(editor ? editor->code() : nullptr);
    m_completions->attach(editor ? editor->code() : nullptr, editor ? editor->file() : "");
    followFile();
    emit currentChanged();
}

/// A file with no model of its own leaves the preview on the last one, which it may well affect.
void EditorTabs::followFile() {
    if (!current() || !m_bridge.workspace())
        return;
    const Manifest& manifest = *m_bridge.workspace()->manifest;
    if (const auto node = design::nodeOfFile(manifest, current()->file()))
        m_bridge.setCurrentModel(manifest.node(*node).id);
}

void EditorTabs::dressTab(FileEditor* editor) {
    if (auto* closer = qobject_cast<QToolButton*>(m_tabs->tabButton(tabOf(editor), QTabBar::RightSide))) {
        closer->setIcon(editor->modified() ? theme::icon("dot", theme::Tone::Accent) : theme::icon("close"));
        closer->setToolTip(editor->modified() ? tr("Unsaved. Click to close.") : tr("Close"));
    }
    emit currentChanged();
}

void EditorTabs::goToDefinition(int position) {
    if (!current() || !m_bridge.workspace())
        return;
    const auto found = design::findDefinition(*m_bridge.workspace()->manifest, current()->file(),
                                              current()->code()->bytes(), position);
    if (!found)
        return m_bridge.announce(
            tr("Nothing here is a model, source, macro, var or CTE that the project defines."));
    m_bridge.requestFile(found->file, found->span.line > 0 ? found->span : Span{1, 1});
}

void EditorTabs::showProblems(std::vector<Diagnostic> problems) {
    m_problems = std::move(problems);
    for (FileEditor* editor : editors())
        markProblems(editor);
}

void EditorTabs::markProblems(FileEditor* editor) {
    std::vector<Diagnostic> own;
    std::ranges::copy_if(m_problems, std::back_inserter(own),
                         [&](const Diagnostic& problem) { return problem.file == editor->file(); });
    editor->code()->showProblems(std::move(own));
    if (m_bridge.workspace())
        editor->code()->setFlavour(m_bridge.workspace()->dialect().flavour());
}

void EditorTabs::checkDisk() {
    for (FileEditor* editor : editors())
        editor->checkDisk();
}

void EditorTabs::recover() {
    const auto dir = m_bridge.options().projectDir;
    m_disk.add([dir] { return recoverUnsaved(dir); },
               [this, dir](const std::vector<UnsavedText>& found) {
                   if (dir != m_bridge.options().projectDir)
                       return;
                   for (const UnsavedText& unsaved : found) {
                       FileEditor* editor = open(unsaved.file);
                       editor->whenReady([editor, unsaved] { editor->recover(unsaved); });
                   }
               });
}

void EditorTabs::save(std::vector<FileEditor*> editors, std::function<void()> next) {
    if (editors.empty()) {
        if (next)
            next();
        return;
    }
    FileEditor* editor = editors.back();
    editors.pop_back();
    editor->save([this, editor, editors, next = std::move(next)](bool saved) mutable {
        if (!saved) {
            open(editor->file());
            return m_bridge.announce(tr("%1 was not saved.").arg(namesOf({editor})));
        }
        emit fileSaved();
        const auto stillOpen = this->editors();
        std::erase_if(editors, [&](FileEditor* other) { return std::ranges::count(stillOpen, other) == 0; });
        save(modifiedAmong(editors), next);
    });
}

void EditorTabs::offerToSave(std::function<void()> saved) {
    const auto unsaved = modifiedAmong(editors());
    const QString body =
        tr("The preview shows your unsaved text in %1, but this works from the files on disk.")
            .arg(namesOf(unsaved));
    if (ask(this, tr("Save first?"), body, {tr("Save and continue")}) == 0)
        save(unsaved, std::move(saved));
}

void EditorTabs::close(const std::vector<FileEditor*>& editors, std::function<void()> next) {
    const auto finish = [this, editors, next = std::move(next)] {
        for (FileEditor* editor : editors)
            remove(editor);
        if (next)
            next();
    };
    const auto unsaved = modifiedAmong(editors);
    const int answer = unsaved.empty() ? 0
                                       : ask(this, tr("Save your changes?"),
                                             tr("There is unsaved text in %1.").arg(namesOf(unsaved)),
                                             {tr("Discard"), tr("Save")});
    if (answer == 0)
        finish();
    else if (answer == 1)
        save(unsaved, finish);
}

void EditorTabs::remove(FileEditor* editor) {
    const int tab = tabOf(editor);
    if (tab == m_tabs->count())
        return;
    editor->abandon();
    m_tabs->removeTab(tab);
    m_pages->removeWidget(editor);
    editor->deleteLater();
    followTab();
}

void EditorTabs::applyEdit(const design::Edit& edit, int triesLeft) {
    if (triesLeft == 0)
        return m_bridge.announce(tr("The file is changing, so nothing was edited. Try again."));
    m_disk.add([edit, options = m_bridge.options()] { return edit(options); },
               [this, edit, triesLeft,
                dir = m_bridge.options().projectDir](const Result<design::FileChange>& change) {
                   if (!change)
                       ask(this, tr("That could not be changed"), toQt(toText(change.error())));
                   else if (change->after != change->before && dir == m_bridge.options().projectDir)
                       applyChange(*change, [this, edit, triesLeft] { applyEdit(edit, triesLeft - 1); });
               });
}

void EditorTabs::applyChange(const design::FileChange& change, const std::function<void()>& again) {
    FileEditor* editor = open(change.file);
    editor->checkDisk();
    editor->whenReady([editor, change, again] {
        if (editor->code()->bytes() != change.before)
            return again();
        editor->code()->changeTo(*change.after);
        editor->code()->goTo(
            spanAt(*change.after, design::smallestSplice(change.before, *change.after).offset));
    });
}

} // namespace daybook
