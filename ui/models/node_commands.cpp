#include "ui/models/node_commands.h"

#include "design/aids/references.h"
#include "design/editing/rename.h"
#include "ui/dialogs/new_model_dialog.h"
#include "ui/dialogs/project_dialogs.h"
#include "ui/theme/modal.h"

namespace daybook {
namespace {

QString warningOfReaders(const Manifest& manifest, NodeIndex node) {
    QStringList readers;
    for (const NodeIndex child : manifest.children[node])
        if (manifest.node(child).kind != NodeKind::Test)
            readers << toQt(manifest.node(child).name);
    if (readers.size() > 6)
        readers = readers.mid(0, 5) << NodeCommands::tr("%1 more").arg(readers.size() - 5);
    return readers.isEmpty() ? QString()
                             : NodeCommands::tr(" It is read by %1, which will no longer compile.")
                                   .arg(QLocale().createSeparatedList(readers));
}

} // namespace

NodeCommands::NodeCommands(BatchTools& tools, EditorTabs& editors, QWidget* window)
    : m_bridge(tools.bridge), m_tools(tools), m_editors(editors), m_window(window) {}

void NodeCommands::whenSavedWith(const std::string& node, NodeStep next) {
    m_bridge.whenSaved(this, [this, node, next = std::move(next)](const Workspace& workspace) {
        if (const auto index = workspace.manifest->find(node))
            next(workspace, *index);
        else
            m_bridge.announce(tr("That model is no longer in the project."));
    });
}

void NodeCommands::run(const std::string& node, Command command, design::Reach reach) {
    whenSavedWith(node, [this, command, reach](const Workspace& workspace, NodeIndex index) {
        m_tools.runs.enqueue({workspace, design::requestFor(*workspace.manifest, index, command, reach)});
    });
}

void NodeCommands::rename(const std::string& node) {
    whenSavedWith(node, [this](const Workspace& workspace, NodeIndex index) {
        if (const auto moved = askToRename(m_window, workspace.manifest, index)) {
            closeFile(workspace.manifest->node(index).file);
            showWritten(*moved);
        }
    });
}

void NodeCommands::remove(const std::string& node) {
    whenSavedWith(node, [this](const Workspace& workspace, NodeIndex index) {
        const auto manifest = workspace.manifest;
        const std::string file = manifest->node(index).file;
        const QString body =
            tr("%1 and its entry in YAML are removed. Nothing in the warehouse is dropped.").arg(toQt(file));
        if (askWarily(m_window, tr("Delete %1?").arg(toQt(manifest->node(index).name)),
                      body + warningOfReaders(*manifest, index), {tr("Delete")}) != 0)
            return;
        m_disk.add(
            [manifest, index]() -> Result<> {
                TRY_ASSIGN(const auto changes, design::deleteNode(*manifest, index));
                return design::writeChanges(manifest->options.projectDir, changes);
            },
            [this, file](const Result<>& removed) {
                if (removed)
                    closeFile(file);
                else
                    ask(m_window, tr("It was not deleted"), toQt(toText(removed.error())));
                showWritten({});
            });
    });
}

void NodeCommands::newModel() {
    m_bridge.whenSaved(this, [this](const Workspace& workspace) {
        NewModelDialog dialog(m_window, workspace);
        if (dialog.exec() != QDialog::Accepted)
            return;
        showWritten(dialog.modelFile());
        if (dialog.buildsStaging())
            buildStaging(dialog.modelFile());
    });
}

void NodeCommands::buildStaging(const std::string& modelFile) {
    m_bridge.whenSaved(this, [this, modelFile](const Workspace& workspace) {
        const Manifest& manifest = *workspace.manifest;
        if (const auto model = design::nodeOfFile(manifest, modelFile);
            model && !manifest.parents[*model].empty())
            m_tools.runs.enqueue(
                {workspace, design::requestFor(manifest, manifest.parents[*model].front(), Command::Run)});
    });
}

void NodeCommands::newFile() {
    const Node* beside = m_bridge.currentNode();
    const std::string folder = beside ? beside->file.substr(0, beside->file.rfind('/') + 1) : "models/";
    if (const auto file = askForNewFile(m_window, m_bridge.options().projectDir, folder))
        showWritten(*file);
}

void NodeCommands::closeFile(const std::string& file) {
    if (FileEditor* editor = m_editors.find(file))
        m_editors.close({editor});
}

void NodeCommands::showWritten(const std::string& file) {
    if (!file.empty()) {
        m_bridge.setCurrentModel({});
        m_bridge.requestFile(file, {1, 1});
    }
    m_bridge.reload();
    emit filesWritten();
}

void NodeCommands::popUpMenu(const std::string& node, const QPoint& at) {
    if (!m_bridge.workspace())
        return;
    auto* menu = new QMenu(m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const QString& icon, const QString& text, const auto& act) {
        return menu->addAction(icon.isEmpty() ? QIcon() : theme::icon(icon), text, this, act);
    };
    const Manifest& manifest = *m_bridge.workspace()->manifest;
    if (const auto index = manifest.find(node)) {
        const Node& target = manifest.node(*index);
        const bool built = target.kind == NodeKind::Model || target.kind == NodeKind::Seed;
        add("play", tr("Run"), [this, node] {
            run(node, Command::Run);
        })->setEnabled(target.kind != NodeKind::Source);
        add("build", tr("Build"), [this, node] { run(node, Command::Build); });
        add("test", tr("Test"), [this, node] { run(node, Command::Test); });
        add({}, tr("Build with Its Parents"),
            [this, node] { run(node, Command::Build, design::Reach::Upstream); });
        add({}, tr("Build with Its Children"),
            [this, node] { run(node, Command::Build, design::Reach::Downstream); });
        add({}, tr("Rebuild in Full…"), [this, node] { m_tools.actions.rebuild(node); })->setEnabled(built);
        menu->addSeparator();
        add("settings", tr("Open Its YAML"), [this, file = target.yamlFile] {
            m_bridge.requestFile(file);
        })->setEnabled(!target.yamlFile.empty());
        add("edit", tr("Rename…"), [this, node] { rename(node); })->setEnabled(built);
        add("trash", tr("Delete…"), [this, node] { remove(node); })->setEnabled(built);
    } else {
        add("table", tr("New Model from a Table…"), [this] { newModel(); });
        add("file", tr("New File…"), [this] { newFile(); });
    }
    menu->popup(at);
}

} // namespace daybook
