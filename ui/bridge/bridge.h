#pragma once

#include "design/editing/targets.h"
#include "ui/bridge/strings.h"
#include "ui/bridge/worker.h"
#include "workspace/workspace.h"

#include <functional>

namespace daybook {

enum class Panel { Calendar, Overview, Lineage, Runs, Problems, Search, Compiled, Plan, Rows, Config };

/// What the parts of the window share: the open project, and where in it the user is. Parts talk to this and
/// to the engine, and seldom to each other. It belongs to the window's thread.
class Bridge : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;

    /// The project is read at the first `reload`. ProjectWatcher asks for that once it has listed the files,
    /// so that no change can fall between the two.
    void open(LoadOptions options, std::optional<Instant> fixedNow = {});
    void close();
    bool isOpen() const { return !m_options.projectDir.empty(); }
    bool loading() const { return isOpen() && (m_projectChanged || m_loader.busy()); }
    const LoadOptions& options() const { return m_options; }
    /// The loaded one, or else the one that was asked for.
    std::string targetName() const {
        return m_workspace ? m_workspace->dialect().target().name : m_options.target;
    }

    /// The last that loaded, unsaved text included; null before that. Copy it into a worker.
    const Workspace* workspace() const { return m_workspace ? &*m_workspace : nullptr; }
    /// Why the latest load failed, if it did.
    const std::optional<Diagnostic>& loadError() const { return m_loadError; }

    /// Each of these loads the project in the background.
    void reload();
    /// Typed secrets are kept for this sitting, and go only with the connection that the target now names.
    void setTarget(const std::string& name, std::optional<design::TargetKeys> typedSecrets = {});
    /// By design::secretsIdentity.
    void setSecrets(const std::string& identity, design::TargetKeys secrets);
    void setVars(const std::string& yaml);
    /// Files are relative to the project.
    void setBuffer(const std::string& file, std::string text);
    void dropBuffer(const std::string& file);

    /// Anything that writes to the warehouse starts here. Offers to save unsaved files, and then calls `next`
    /// with the project as it is on disk. It is not called if the user declines or the project fails to load.
    void whenSaved(QObject* context, std::function<void(const Workspace&)> next);
    /// How `whenSaved` offers. It calls its argument once nothing is left unsaved.
    using SavePrompt = std::function<void(std::function<void()> saved)>;
    void setSavePrompt(SavePrompt prompt) { m_savePrompt = std::move(prompt); }

    /// A node's id, or empty.
    const std::string& currentModel() const { return m_currentModel; }
    std::optional<NodeIndex> currentIndex() const;
    const Node* currentNode() const;
    /// Clears the chosen batch.
    void setCurrentModel(const std::string& id);

    /// The batch to preview, on the current model's timeline.
    std::optional<Batch> chosenBatch() const { return m_chosenBatch; }
    void setChosenBatch(std::optional<Batch> batch);

    void requestFile(const std::string& file, Span span = {}) { emit fileRequested(file, span); }
    /// Makes the node current and opens its file.
    void requestModel(const std::string& id);
    /// Makes the change in the editor, where it can be undone.
    void requestEdit(const design::Edit& edit) { emit editRequested(edit); }
    void requestPanel(Panel panel) { emit panelRequested(panel); }
    /// Opens the node's config form at a field, by its key.
    void requestSetting(const std::string& id, std::string_view key);
    /// A passing word for the status bar.
    void announce(const QString& message) { emit announced(message); }
    /// To be called when a run has ended.
    void noteWarehouseChanged() { emit warehouseChanged(); }

signals:
    /// Another project was opened, and has yet to load; or none is open.
    void folderChanged();
    /// A load has ended, well or badly, or the project was closed. It follows every keystroke, so it must not
    /// lead to a query.
    void workspaceChanged();
    /// Follows `workspaceChanged` where more than unsaved text has changed: the project, the target, the vars
    /// or files on disk.
    void projectChanged();
    void warehouseChanged();
    void currentModelChanged();
    void chosenBatchChanged();
    void fileRequested(const std::string& file, daybook::Span span);
    void editRequested(const daybook::design::Edit& edit);
    void panelRequested(daybook::Panel panel);
    void settingRequested(std::string_view key);
    void announced(const QString& message);

private:
    void load();
    void finishLoad(Result<Workspace> loaded);
    void dropWorkspace();

    LoadOptions m_options;
    std::optional<Instant> m_fixedNow;
    std::optional<Workspace> m_workspace;
    std::optional<Diagnostic> m_loadError;
    bool m_projectChanged = false;
    std::vector<std::function<void(const Workspace&)>> m_waiting;
    SavePrompt m_savePrompt;
    std::map<std::string, design::TargetKeys> m_secrets;
    bool m_secretsJustTyped = false;
    std::string m_currentModel;
    std::optional<Batch> m_chosenBatch;
    Worker m_loader;
};

} // namespace daybook
