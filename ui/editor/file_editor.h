#pragma once

#include "design/editing/project_files.h"
#include "ui/bridge/bridge.h"
#include "ui/bridge/work_queue.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/recovery.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"

#include <QTimer>

namespace daybook {

/// One open file: its text, and how that stands to what is on disk. It keeps the bridge's buffer up to date.
class FileEditor : public QWidget {
    Q_OBJECT
public:
    FileEditor(Bridge& bridge, WorkQueue& disk, std::string file);

    const std::string& file() const { return m_file; }
    CodeEditor* code() const { return m_code; }
    bool modified() const { return m_modified; }
    bool hasByteOrderMark() const { return m_saved.byteOrderMark; }

    /// Once the file has been read, and all that was asked of the disk before is done.
    void whenReady(std::function<void()> next);
    /// Writes nothing where the file has changed on disk unseen: the user is asked to choose instead.
    void save(std::function<void(bool saved)> done = {});
    /// Takes up a change made outside, or asks if there are edits here too.
    void checkDisk();
    void recover(const UnsavedText& unsaved);
    /// Gives up any unsaved text, before closing.
    void abandon();

signals:
    void stateChanged();
    void closeRequested();

private:
    using OnDisk = Result<std::optional<design::StoredText>>;

    void takeDisk(const OnDisk& found);
    void takeMissing();
    void offerChoice(const design::StoredText& onDisk);
    void adopt(const design::StoredText& onDisk, bool replaceText);
    void noteChange();
    void syncBuffer();
    void syncRecovery();

    Bridge& m_bridge;
    WorkQueue& m_disk;
    std::filesystem::path m_projectDir;
    std::string m_file;
    CodeEditor* m_code;
    Banner* m_banner;
    design::StoredText m_saved;
    bool m_loaded = false;
    bool m_modified = false;
    bool m_saving = false;
    bool m_syncDue = false;
    bool m_missing = false;
    /// What is on disk, while the user has yet to choose between it and the text here.
    std::optional<design::StoredText> m_conflict;
    QTimer m_pause;
    QTimer m_recoveryTimer;
};

} // namespace daybook
