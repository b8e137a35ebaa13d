#pragma once

#include "design/editing/text_change.h"

#include <set>

/// The targets of a project's profile, for a form to edit.
namespace daybook::design {

using TargetKeys = std::map<std::string, std::string>;

struct TargetDraft {
    std::string name;
    /// As they are written, templates and all, `type` among them. No secret is here.
    TargetKeys keys;
    /// Secrets that the user typed. They are never written.
    TargetKeys typedSecrets;
    /// The secret keys that profiles.yml already has.
    std::set<std::string> writtenSecrets;
};

struct ProfileDraft {
    std::filesystem::path projectDir;
    std::filesystem::path path; ///< Of profiles.yml, or where it would be.
    std::string name;
    std::vector<TargetDraft> targets;
    std::string text;
};

/// Works where the project cannot be loaded for want of a profile. Given a name, no project need exist.
Result<ProfileDraft> readProfileDraft(const LoadOptions& options, std::string name = {});

/// Changes only the keys that differ. Where a typed secret has no key yet, one is added that reads it from an
/// environment variable, for dbt.
Result<FileChange> changeTarget(const ProfileDraft& profile, const TargetDraft& target);

/// The target as it would be once saved, for trying it.
Result<Target> draftedTarget(const ProfileDraft& profile, const TargetDraft& target);

/// Changes with anything that could send a secret to another place or as another user.
std::string secretsIdentity(const Target& target);

/// Makes a project in a folder that has none, and adds its one target to the profile.
Result<> createProject(const ProfileDraft& profile, const TargetDraft& target);

} // namespace daybook::design
