#pragma once

#include "ui/editor/completion_popup.h"
#include "ui/editor/file_editor.h"
#include "ui/editor/find_bar.h"
#include "ui/theme/empty_state.h"

#include <QStackedWidget>
#include <QTabBar>

namespace daybook {

/// The open files. It serves the bridge's requests for files and edits, and makes a file's model current.
class EditorTabs : public QWidget {
    Q_OBJECT
public:
    EditorTabs(Bridge& bridge, QWidget* window);

    /// Null if no file is open.
    FileEditor* current() const;
    std::vector<FileEditor*> editors() const;
    FileEditor* find(const std::string& file) const;
    FindBar* findBar() const { return m_findBar; }
    CompletionPopup* completions() const { return m_completions; }
    /// What shows while no file is open.
    EmptyState* emptyState() const { return m_empty; }

    FileEditor* open(const std::string& file);
    void showNext(int step);
    void goToDefinition(int position);
    void showProblems(std::vector<Diagnostic> problems);
    void checkDisk();
    /// Opens whatever was left unsaved by a crash.
    void recover();

    /// `next` is called once all are saved.
    void save(std::vector<FileEditor*> editors, std::function<void()> next = {});
    /// Asks about unsaved text. `next` is called unless the user declines or a save fails.
    void close(const std::vector<FileEditor*>& editors, std::function<void()> next = {});

signals:
    /// Another file is current, or the current one's state or caret has changed.
    void currentChanged();
    void fileSaved();

private:
    void offerToSave(std::function<void()> saved);
    void applyEdit(const design::Edit& edit, int triesLeft);
    void applyChange(const design::FileChange& change, const std::function<void()>& again);
    void remove(FileEditor* editor);
    void followTab();
    void followFile();
    void dressTab(FileEditor* editor);
    void markProblems(FileEditor* editor);
    int tabOf(const FileEditor* editor) const;

    Bridge& m_bridge;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    FindBar* m_findBar;
    CompletionPopup* m_completions;
    std::vector<Diagnostic> m_problems;
    WorkQueue m_disk;
};

} // namespace daybook
