#include "ui/dialogs/project_dialogs.h"

#include "compile/outline.h"
#include "design/editing/project_files.h"
#include "design/editing/rename.h"
#include "ui/bridge/strings.h"
#include "ui/editor/code_editor.h"
#include "ui/theme/item_list.h"

#include <QFileDialog>

#include <algorithm>

namespace daybook {
namespace {

QString nameFromFolder(const QString& folder) {
    static const QRegularExpression other("[^a-z0-9_]+");
    return QDir(folder).dirName().toLower().replace(other, "_");
}

ItemList* listOfVars(const Manifest& manifest) {
    std::vector<ListItem> items;
    for (const VarOutline& var : varsOf(manifest))
        if (!var.file.empty())
            items.push_back({"code", toQt(var.name), toQt(maskSecrets(toText(var.value))), toQt(var.scope)});
    if (items.empty())
        return nullptr;
    auto* list = new ItemList;
    list->setFixedHeight(std::min(static_cast<int>(items.size()), 5) * ItemList::rowHeight + 10);
    list->setItems(std::move(items));
    return list;
}

} // namespace

std::optional<CreatedProject> askForNewProject(QWidget* parent, const QString& suggested) {
    FormDialog dialog(parent, FormDialog::tr("New project"),
                      FormDialog::tr("An ordinary dbt project, and the warehouse that it builds in."),
                      FormDialog::tr("Create project"), TargetForm::dialogWidth);
    auto* folder = new QLineEdit(suggested.isEmpty() ? QDir::home().filePath("analytics") : suggested);
    auto* name = new QLineEdit(nameFromFolder(folder->text()));
    auto* form = new QHBoxLayout;
    form->setSpacing(theme::margin);
    form->addWidget(stackedField(FormDialog::tr("Folder"), "folder", folder), 2);
    form->addWidget(stackedField(FormDialog::tr("Name"), "name", name), 1);
    dialog.body()->addLayout(form);
    dialog.body()->addSpacing(theme::margin);
    dialog.body()->addWidget(makeRule());
    dialog.body()->addSpacing(theme::gap);
    QObject::connect(folder->addAction(theme::icon("folder"), QLineEdit::TrailingPosition),
                     &QAction::triggered, &dialog, [&] {
                         if (const QString chosen = QFileDialog::getExistingDirectory(&dialog);
                             !chosen.isEmpty())
                             folder->setText(chosen);
                     });
    QObject::connect(folder, &QLineEdit::textChanged, &dialog, [&](const QString& text) {
        if (!name->isModified())
            name->setText(nameFromFolder(text));
    });
    const auto path = [&] {
        const QString typed = folder->text().trimmed();
        return toPath(
            QDir::cleanPath(QDir::home().absoluteFilePath(typed.startsWith("~/") ? typed.mid(2) : typed)));
    };
    const auto profile = [&]() -> TargetForm::ProfileSource {
        return
            [dir = path(), named = name->text().trimmed().toStdString()]() -> Result<design::ProfileDraft> {
                return named.empty() ? fail("the project needs a name")
                                     : design::readProfileDraft({.projectDir = dir}, named);
            };
    };
    auto* target = new TargetForm(dialog, {{"dev"}}, profile);
    folder->setFocus();
    folder->selectAll();
    CreatedProject created;
    QObject::connect(&dialog, &FormDialog::submitted, &dialog, [&] {
        const auto chosen = target->chosen();
        if (!chosen)
            return dialog.showError(chosen.error());
        created = {path(), *chosen};
        dialog.finishWith([readProfile = profile(), draft = chosen->draft]() -> Result<> {
            TRY_ASSIGN(const design::ProfileDraft read, readProfile());
            return design::createProject(read, draft);
        });
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(created) : std::nullopt;
}

std::optional<ChosenTarget> askForTarget(QWidget* parent, const design::ProfileDraft& profile,
                                         ChosenTarget target) {
    const bool isNew = target.draft.keys.empty();
    FormDialog dialog(parent, isNew ? FormDialog::tr("New target") : FormDialog::tr("Edit target"),
                      FormDialog::tr("It is kept in %1, which dbt reads too.")
                          .arg(QDir::toNativeSeparators(pathText(profile.path))),
                      FormDialog::tr("Save and use"), TargetForm::dialogWidth);
    auto* form =
        new TargetForm(dialog, std::move(target), [profile] { return [profile] { return profile; }; });
    ChosenTarget saved;
    QObject::connect(&dialog, &FormDialog::submitted, &dialog, [&] {
        const auto chosen = form->chosen();
        if (!chosen)
            return dialog.showError(chosen.error());
        if (isNew && std::ranges::count(profile.targets, chosen->draft.name, &design::TargetDraft::name) > 0)
            return dialog.showError(
                {FormDialog::tr("There is already a target of that name.").toStdString()});
        saved = *chosen;
        dialog.finishWith([profile, draft = chosen->draft]() -> Result<> {
            TRY_ASSIGN(const design::FileChange change, design::changeTarget(profile, draft));
            return change.after == change.before ? Result<>()
                                                 : design::writeChanges(profile.projectDir, {change});
        });
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(saved) : std::nullopt;
}

std::optional<std::string> askForVars(QWidget* parent, const std::string& current, const Manifest* manifest) {
    FormDialog dialog(
        parent, FormDialog::tr("Vars"),
        FormDialog::tr(
            "A name and a value on each line, such as “region: north”. These beat the project's own in previews and runs, until the project is closed."),
        FormDialog::tr("Use these vars"), 520);
    auto* editor = new CodeEditor(Language::Yaml);
    editor->setObjectName("vars");
    editor->load(current);
    auto* frame = new QWidget;
    setRole(frame, "card");
    frame->setFixedHeight(160);
    QVBoxLayout* inside = flushColumn(frame);
    inside->setContentsMargins(3, 3, 3, 3);
    inside->addWidget(editor);
    dialog.body()->addWidget(frame);
    if (ItemList* own = manifest ? listOfVars(*manifest) : nullptr) {
        dialog.body()->addSpacing(theme::gap);
        dialog.body()->addWidget(
            makeLabel(FormDialog::tr("In dbt_project.yml. Click one to override it."), theme::Font::Section));
        dialog.body()->addWidget(own);
        QObject::connect(own, &ItemList::picked, &dialog, [=](int row) {
            const bool atLineStart = editor->length() == 0 || editor->bytes().ends_with('\n');
            editor->append((atLineStart ? "" : "\n") + own->items()[row].title + ": ");
            editor->SendScintilla(QsciScintilla::SCI_DOCUMENTEND);
            editor->setFocus();
        });
    }
    editor->setFocus();
    QObject::connect(&dialog, &FormDialog::submitted, &dialog, [&] {
        const auto vars = parseYaml(editor->bytes(), "vars");
        if (!vars)
            dialog.showError(vars.error());
        else if (!vars->isMap() && !vars->isNull())
            dialog.showError(
                {FormDialog::tr("Write a name and a value on each line, such as “region: north”.")
                     .toStdString()});
        else
            dialog.accept();
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(std::string(editor->bytes())) : std::nullopt;
}

std::optional<std::string> askForNewFile(QWidget* parent, const std::filesystem::path& projectDir,
                                         const std::string& folder) {
    FormDialog dialog(parent, FormDialog::tr("New file"),
                      FormDialog::tr("A model, a macro, YAML or a seed, by its path in the project."),
                      FormDialog::tr("Create"), 460);
    auto* path = new QLineEdit(toQt(folder) + "untitled.sql");
    path->setObjectName("path");
    path->setAccessibleName(FormDialog::tr("Path"));
    path->setSelection(static_cast<int>(toQt(folder).size()), 8);
    dialog.body()->addWidget(path);
    path->setFocus();
    std::string file;
    QObject::connect(&dialog, &FormDialog::submitted, &dialog, [&] {
        const QString typed = QDir::cleanPath(path->text().trimmed());
        if (QDir::isAbsolutePath(typed) || typed.startsWith("../") || QFileInfo(typed).suffix().isEmpty())
            return dialog.showError(
                {FormDialog::tr("Give a path inside the project, such as models/orders.sql.").toStdString()});
        file = typed.toStdString();
        dialog.finishWith([projectDir, file] { return design::writeChanges(projectDir, {{file, {}, ""}}); });
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(file) : std::nullopt;
}

std::optional<std::string> askToRename(QWidget* parent, const std::shared_ptr<const Manifest>& manifest,
                                       NodeIndex node) {
    const QString old = toQt(manifest->node(node).name);
    FormDialog dialog(
        parent, FormDialog::tr("Rename %1").arg(old),
        FormDialog::tr(
            "Its file, its YAML and every ref to it are changed. What is already in the warehouse keeps "
            "its old name, so the next run builds it anew."),
        FormDialog::tr("Rename"), 460);
    auto* name = new QLineEdit(old);
    name->setObjectName("name");
    name->setAccessibleName(FormDialog::tr("New name"));
    name->selectAll();
    dialog.body()->addWidget(name);
    name->setFocus();
    const auto moved = std::make_shared<std::string>();
    QObject::connect(&dialog, &FormDialog::submitted, &dialog, [&] {
        dialog.finishWith(
            [manifest, node, moved, wanted = name->text().trimmed().toStdString()]() -> Result<> {
                TRY_ASSIGN(const auto changes, design::renameNode(*manifest, node, wanted));
                *moved = changes.front().file;
                return design::writeChanges(manifest->options.projectDir, changes);
            });
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(*moved) : std::nullopt;
}

} // namespace daybook
