#include "ui/bridge/bridge.h"

#include <QPointer>

#include <utility>

namespace daybook {
namespace {

std::optional<Timeline> timelineOfNode(const Node* node) {
    return node && node->config.batching ? std::optional(node->config.batching->timeline) : std::nullopt;
}

/// Which secrets go with a target is only known once it is loaded.
Result<Workspace> withItsSecrets(Workspace loaded, const std::map<std::string, design::TargetKeys>& secrets) {
    const auto found = secrets.find(design::secretsIdentity(loaded.dialect().target()));
    LoadOptions options = loaded.manifest->options;
    options.targetKeys = found == secrets.end() ? design::TargetKeys{} : found->second;
    if (options.targetKeys == loaded.manifest->options.targetKeys)
        return loaded;
    options.onlyBuffersChanged = false;
    return openWorkspace(std::move(options), loaded.fixedNow, &loaded);
}

} // namespace

void Bridge::open(LoadOptions options, std::optional<Instant> fixedNow) {
    close();
    m_options = std::move(options);
    m_fixedNow = fixedNow;
    m_secretsJustTyped = !m_options.targetKeys.empty();
    m_projectChanged = true;
    emit folderChanged();
}

void Bridge::close() {
    m_loader.cancel();
    m_options = {};
    setCurrentModel({});
    dropWorkspace();
    emit folderChanged();
}

void Bridge::dropWorkspace() {
    m_workspace.reset();
    m_loadError.reset();
    m_waiting.clear();
    emit workspaceChanged();
    emit projectChanged();
}

void Bridge::reload() {
    m_projectChanged = true;
    load();
}

void Bridge::setTarget(const std::string& name, std::optional<design::TargetKeys> typedSecrets) {
    const bool other = !m_workspace || m_workspace->dialect().target().name != name;
    m_options.target = name;
    m_secretsJustTyped = typedSecrets.has_value();
    m_options.targetKeys = std::move(typedSecrets).value_or(design::TargetKeys{});
    reload();
    // If the new target fails to load, nothing may go on acting on the old one.
    if (other)
        dropWorkspace();
}

void Bridge::setSecrets(const std::string& identity, design::TargetKeys secrets) {
    m_secrets[identity] = std::move(secrets);
    reload();
}

void Bridge::setVars(const std::string& yaml) {
    m_options.vars = yaml;
    reload();
}

void Bridge::setBuffer(const std::string& file, std::string text) {
    m_options.buffers[file] = std::move(text);
    load();
}

void Bridge::dropBuffer(const std::string& file) {
    if (m_options.buffers.erase(file) > 0)
        load();
}

void Bridge::whenSaved(QObject* context, std::function<void(const Workspace&)> next) {
    const auto saved = [this, alive = QPointer(context), next = std::move(next)] {
        m_waiting.emplace_back([alive, next](const Workspace& workspace) {
            if (alive)
                next(workspace);
        });
        load();
    };
    if (m_options.buffers.empty())
        saved();
    else if (m_savePrompt)
        m_savePrompt(saved);
}

void Bridge::load() {
    if (!isOpen())
        return;
    m_options.onlyBuffersChanged = !m_projectChanged && m_waiting.empty() && !m_loadError;
    m_loader.start(
        [options = m_options, now = m_fixedNow, previous = m_workspace, secrets = m_secrets,
         justTyped = m_secretsJustTyped](std::stop_token) {
            auto loaded = openWorkspace(options, now, previous ? &*previous : nullptr);
            return loaded && !justTyped ? withItsSecrets(std::move(*loaded), secrets) : loaded;
        },
        [this](Result<Workspace> loaded) { finishLoad(std::move(loaded)); });
}

void Bridge::finishLoad(Result<Workspace> loaded) {
    const auto timeline = timelineOfNode(currentNode());
    const auto waiting = std::exchange(m_waiting, {});
    const bool changed = std::exchange(m_projectChanged, false);
    m_loadError = loaded ? std::nullopt : std::optional(loaded.error());
    if (loaded) {
        m_workspace = *loaded;
        m_options.targetKeys = loaded->manifest->options.targetKeys;
        if (m_secretsJustTyped)
            m_secrets[design::secretsIdentity(loaded->dialect().target())] = m_options.targetKeys;
    }
    m_secretsJustTyped = false;
    if (const auto now = timelineOfNode(currentNode()); now && timeline && now != timeline)
        setChosenBatch({});
    emit workspaceChanged();
    if (changed)
        emit projectChanged();
    if (waiting.empty())
        return;
    if (!loaded)
        return announce(tr("Nothing was run: %1").arg(toQt(maskSecrets(loaded.error().message))));
    if (!loaded->manifest->options.buffers.empty())
        return announce(tr("Nothing was run, as a file was edited meanwhile."));
    for (const auto& next : waiting)
        next(*loaded);
}

std::optional<NodeIndex> Bridge::currentIndex() const {
    return m_workspace ? m_workspace->manifest->find(m_currentModel) : std::nullopt;
}

const Node* Bridge::currentNode() const {
    const auto index = currentIndex();
    return index ? &m_workspace->manifest->node(*index) : nullptr;
}

void Bridge::setCurrentModel(const std::string& id) {
    if (id == m_currentModel)
        return;
    m_currentModel = id;
    const bool hadBatch = std::exchange(m_chosenBatch, {}).has_value();
    emit currentModelChanged();
    if (hadBatch)
        emit chosenBatchChanged();
}

void Bridge::setChosenBatch(std::optional<Batch> batch) {
    if (std::exchange(m_chosenBatch, batch) != batch)
        emit chosenBatchChanged();
}

void Bridge::requestModel(const std::string& id) {
    setCurrentModel(id);
    if (const Node* node = currentNode())
        requestFile(std::string(node->file));
}

void Bridge::requestSetting(const std::string& id, std::string_view key) {
    requestModel(id);
    requestPanel(Panel::Config);
    emit settingRequested(key);
}

} // namespace daybook
