#pragma once

#include "design/editing/project_files.h"
#include "ui/bridge/bridge.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace daybook {

/// Has the bridge load the project's files once they are listed, and again whenever they change on disk.
class ProjectWatcher : public QObject {
    Q_OBJECT
public:
    explicit ProjectWatcher(Bridge& bridge);

    const std::vector<std::string>& files() const { return m_files.files; }
    /// A folder's watch misses a file that is written in place, so those that are open get their own.
    void setOpenFiles(std::vector<std::string> files);
    void scan();

signals:
    /// Or were listed for the first time.
    void filesChanged();

private:
    void scanSoon();
    void take(design::ProjectFiles files);
    void watch();

    Bridge& m_bridge;
    design::ProjectFiles m_files;
    std::vector<std::string> m_open;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
    Worker m_scanner;
};

} // namespace daybook
