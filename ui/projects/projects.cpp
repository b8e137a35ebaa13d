#include "ui/projects/projects.h"

#include "ui/dialogs/project_dialogs.h"
#include "ui/projects/remembered.h"
#include "ui/theme/modal.h"
#include "workspace/demo.h"

#include <QDateTime>
#include <QFileDialog>
#include <QStandardPaths>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

std::filesystem::path demoFolder() {
    return toPath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/demo");
}

/// A demo that the user has edited is kept for the rest of its day, and then moved aside, as its missed day
/// would no longer be in view. Gives where it was moved to, if it was.
Result<QString> renewDemo(const std::filesystem::path& folder, Instant now, bool madeToday) {
    const auto written = writeDemo(folder, now);
    const bool edited = !written && written.error().file == folder.string();
    if (written || (edited && madeToday))
        return QString();
    QString aside = pathText(folder) + QDateTime::currentDateTime().toString("-yyyyMMdd-hhmmss");
    if (!edited || !QDir().rename(pathText(folder), aside))
        return fail(written.error());
    TRY(writeDemo(folder, now));
    return aside;
}

} // namespace

Projects::Projects(Bridge& bridge, EditorTabs& editors, QWidget* window, std::function<bool()> mayLeave)
    : m_bridge(bridge), m_editors(editors), m_window(window), m_mayLeave(std::move(mayLeave)),
      m_keychain(bridge) {
    connect(&bridge, &Bridge::projectChanged, this, &Projects::followLoad);
}

void Projects::open(LoadOptions options) {
    const QString folder = QDir::cleanPath(QDir(pathText(options.projectDir)).absolutePath());
    options.projectDir = toPath(folder);
    close([this, options, folder]() mutable {
        if (options.target.empty()) {
            options.target = remembered::project(folder).target.toStdString();
            m_targetRemembered = !options.target.empty();
        }
        m_bridge.open(std::move(options), m_fixedNow);
        m_justOpened = true;
        restore();
    });
}

void Projects::restore() {
    const auto last = remembered::project(pathText(m_bridge.options().projectDir));
    for (const QString& file : last.files)
        m_editors.open(file.toStdString());
    if (!last.currentFile.isEmpty())
        m_editors.open(last.currentFile.toStdString());
    m_editors.recover();
}

void Projects::followLoad() {
    if (!m_justOpened || m_bridge.loading() || !m_bridge.isOpen())
        return;
    // The target of the last sitting may since have been removed.
    if (std::exchange(m_targetRemembered, false) && m_bridge.loadError())
        return m_bridge.setTarget({});
    if (!m_bridge.workspace())
        return;
    m_justOpened = false;
    if (m_bridge.options().projectDir != demoFolder())
        remembered::noteOpened(pathText(m_bridge.options().projectDir));
    showFirstModel();
}

void Projects::showFirstModel() {
    const Manifest& manifest = *m_bridge.workspace()->manifest;
    if (const std::string wanted = std::exchange(m_firstModel, {}); manifest.find(wanted))
        return m_bridge.requestModel(wanted);
    const auto own = [&](const auto& node) {
        return node->kind == NodeKind::Model && node->package == manifest.projectName;
    };
    auto first = std::ranges::find_if(manifest.nodes,
                                      [&](const auto& node) { return own(node) && node->config.batching; });
    if (first == manifest.nodes.end())
        first = std::ranges::find_if(manifest.nodes, own);
    if (!m_editors.current() && first != manifest.nodes.end())
        m_bridge.requestModel((*first)->id);
}

void Projects::askForFolder() {
    const QString folder =
        QFileDialog::getExistingDirectory(m_window, tr("Open the folder that holds dbt_project.yml"));
    if (!folder.isEmpty())
        openFolder(folder);
}

void Projects::create(const QString& folder) {
    const auto created = askForNewProject(m_window, folder);
    if (!created)
        return;
    close([this, created = *created] {
        open({.projectDir = created.folder,
              .target = created.target.draft.name,
              .targetKeys = created.target.draft.typedSecrets});
        m_keychain.settleNextTarget(created.target.remember);
    });
}

void Projects::openDemo() {
    close([this] {
        emit working(tr("Setting up the demo…"));
        const Instant now = m_fixedNow.value_or(systemNow());
        const QString today = toQt(dateText(TimeZone().wallTime(now)));
        m_worker.start(
            [folder = demoFolder(), now, fresh = remembered::demoDay() == today](std::stop_token) {
                return renewDemo(folder, now, fresh);
            },
            [this, today](const Result<QString>& aside) {
                emit working({});
                if (!aside) {
                    ask(m_window, tr("The demo could not be set up"), toQt(toText(aside.error())));
                    return;
                }
                remembered::setDemoDay(today);
                if (!aside->isEmpty()) {
                    remembered::noteOpened(*aside);
                    m_bridge.announce(
                        tr("This is a new demo. The one that you edited is under File, Open Recent."));
                }
                remembered::setProject(pathText(demoFolder()), {});
                open({.projectDir = demoFolder(), .profilesDir = demoFolder()});
                m_firstModel = demoModel;
            });
    });
}

void Projects::close(std::function<void()> next) {
    if (!m_mayLeave())
        return;
    remembered::Project state{.target = toQt(m_bridge.options().target)};
    for (const FileEditor* editor : m_editors.editors())
        state.files << toQt(editor->file());
    if (m_editors.current())
        state.currentFile = toQt(m_editors.current()->file());
    m_editors.close(m_editors.editors(), [this, state, next = std::move(next)] {
        if (m_bridge.workspace())
            remembered::setProject(pathText(m_bridge.options().projectDir), state);
        m_worker.cancel();
        m_bridge.close();
        emit working({});
        if (next)
            next();
    });
}

void Projects::useTarget(const std::string& name) {
    if (m_mayLeave())
        m_bridge.setTarget(name);
}

void Projects::editTarget(bool isNew) {
    if (!m_mayLeave())
        return;
    const std::string current = m_bridge.targetName();
    m_worker.start(
        [options = m_bridge.options()](std::stop_token) { return design::readProfileDraft(options); },
        [this, current, isNew](const Result<design::ProfileDraft>& profile) {
            if (!profile) {
                ask(m_window, tr("The profile cannot be read"), toQt(toText(profile.error())));
                return;
            }
            ChosenTarget target{{profile->targets.empty() ? "dev" : ""}};
            const auto found = std::ranges::find(profile->targets, current, &design::TargetDraft::name);
            if (!isNew && !profile->targets.empty()) {
                target = {found == profile->targets.end() ? profile->targets.front() : *found,
                          m_keychain.remembers()};
                target.draft.typedSecrets = m_bridge.options().targetKeys;
            }
            if (const auto saved = askForTarget(m_window, *profile, target)) {
                m_bridge.setTarget(saved->draft.name, saved->draft.typedSecrets);
                m_keychain.settleNextTarget(saved->remember);
            }
        });
}

void Projects::editVars() {
    const auto manifest = m_bridge.workspace() ? m_bridge.workspace()->manifest : nullptr;
    if (const auto vars = askForVars(m_window, m_bridge.options().vars, manifest.get()))
        m_bridge.setVars(*vars);
}

} // namespace daybook
