#pragma once

#include "design/editing/node_settings.h"
#include "ui/theme/chip.h"
#include "ui/theme/controls.h"

#include <QCheckBox>

namespace daybook {

/// One config: its name, a control for its value, and where that value comes from.
class SettingRow : public QWidget {
    Q_OBJECT
public:
    explicit SettingRow(const design::SettingField& field);

    const design::SettingState& state() const { return m_state; }
    /// Leaves alone what is being typed.
    void present(const design::SettingState& state, const QStringList& choices);

signals:
    void edited(const QString& text);
    void originClicked();

private:
    QWidget* makeControl();
    QLineEdit* typedIn() const;
    void presentChoices(const QString& text, QStringList choices);
    void presentOrigin();

    design::SettingState m_state;
    QLineEdit* m_line = nullptr;
    QComboBox* m_box = nullptr;
    QCheckBox* m_check = nullptr;
    Chip* m_origin;
};

} // namespace daybook
