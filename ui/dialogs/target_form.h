#pragma once

#include "design/editing/targets.h"
#include "ui/bridge/worker.h"
#include "ui/dialogs/form_dialog.h"

#include <QCheckBox>

namespace daybook {

struct ProfileKey;

/// A target as the user left it in a dialog.
struct ChosenTarget {
    design::TargetDraft draft;
    bool remember = false; ///< Its typed secrets are to go in the keychain.
};

/// The fields of one target, which follow its type, and a button that tries them.
class TargetForm : public QWidget {
    Q_OBJECT
public:
    using ProfileSource = std::function<Result<design::ProfileDraft>()>;

    static constexpr int dialogWidth = 660;

    /// Adds itself to the dialog. A target with no keys is a new one. `profile` is called on the window's
    /// thread, and what it gives on another.
    TargetForm(FormDialog& dialog, ChosenTarget target, std::function<ProfileSource()> profile);

    /// Fails where a new target lacks a key that it needs.
    Result<ChosenTarget> chosen() const;

private:
    void showFields();
    void addKey(const ProfileKey& key);
    QWidget* makeField(const ProfileKey& key);
    QWidget* makeSecretField(const ProfileKey& key);
    void test();

    FormDialog& m_dialog;
    design::TargetDraft m_draft;
    bool m_isNew;

    std::function<ProfileSource()> m_profile;
    QGridLayout* m_keys;
    QLineEdit* m_name;
    QComboBox* m_type;
    QCheckBox* m_remember;
    std::map<std::string, QLineEdit*> m_fields;
    Worker m_tester;
};

} // namespace daybook
