#pragma once

#include "ui/dialogs/target_form.h"

/// Each is modal, writes what the user agrees to, and gives nullopt on Cancel.
namespace daybook {

struct CreatedProject {
    std::filesystem::path folder;
    ChosenTarget target;
};

std::optional<CreatedProject> askForNewProject(QWidget* parent, const QString& folder = {});

/// Adds a target if the draft has no keys, and else edits it.
std::optional<ChosenTarget> askForTarget(QWidget* parent, const design::ProfileDraft& profile,
                                         ChosenTarget target);

/// As `--vars` takes them. Nothing is written.
std::optional<std::string> askForVars(QWidget* parent, const std::string& current, const Manifest* manifest);

/// Makes an empty file, and gives its path within the project. `folder` is where the path starts.
std::optional<std::string> askForNewFile(QWidget* parent, const std::filesystem::path& projectDir,
                                         const std::string& folder);

/// Renames the node, and gives its new file.
std::optional<std::string> askToRename(QWidget* parent, const std::shared_ptr<const Manifest>& manifest,
                                       NodeIndex node);

} // namespace daybook
