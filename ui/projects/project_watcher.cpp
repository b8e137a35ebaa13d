#include "ui/projects/project_watcher.h"

#include <QGuiApplication>

#include <utility>

namespace daybook {
namespace {

/// Past this, changes are still found whenever the window is brought to the front.
constexpr std::size_t maxWatchedFolders = 1000;

} // namespace

ProjectWatcher::ProjectWatcher(Bridge& bridge) : m_bridge(bridge) {
    m_settle.setSingleShot(true);
    m_settle.setInterval(150);
    connect(&m_settle, &QTimer::timeout, this, [this] { m_scanner.busy() ? scanSoon() : scan(); });
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &ProjectWatcher::scanSoon);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &ProjectWatcher::scanSoon);
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, &ProjectWatcher::scanSoon);
    connect(&bridge, &Bridge::folderChanged, this, [this] {
        m_files = {};
        watch();
        scan();
        emit filesChanged();
    });
}

void ProjectWatcher::setOpenFiles(std::vector<std::string> files) {
    if (files == m_open)
        return;
    m_open = std::move(files);
    watch();
}

void ProjectWatcher::scan() {
    if (!m_bridge.isOpen())
        return m_scanner.cancel();
    m_scanner.start(
        [options = m_bridge.options()](std::stop_token) {
            std::vector<std::string> profiles;
            for (const auto& path : profilesCandidates(options.projectDir, options.profilesDir))
                profiles.push_back(path.string());
            return design::listProjectFiles(options.projectDir, profiles);
        },
        [this](design::ProjectFiles files) { take(std::move(files)); });
}

void ProjectWatcher::scanSoon() {
    if (!m_settle.isActive())
        m_settle.start();
}

void ProjectWatcher::take(design::ProjectFiles files) {
    const std::string before = std::exchange(m_files, std::move(files)).fingerprint;
    watch();
    if (before == m_files.fingerprint)
        return;
    m_bridge.reload();
    emit filesChanged();
}

void ProjectWatcher::watch() {
    QSet<QString> wanted;
    for (const auto& folder :
         std::span(m_files.folders).first(std::min(m_files.folders.size(), maxWatchedFolders)))
        wanted.insert(pathText(folder));
    for (const std::string& file : m_open)
        wanted.insert(pathText(m_bridge.options().projectDir / file));
    for (const QString& path : m_watcher.directories() + m_watcher.files())
        if (!wanted.remove(path))
            m_watcher.removePath(path);
    // A new watch tells nothing of what happened between the last scan and now.
    if (!wanted.isEmpty() && m_watcher.addPaths(wanted.values()).size() < wanted.size())
        scanSoon();
}

} // namespace daybook
