#include "ui/dialogs/target_form.h"

#include "dialect/warehouse_types.h"
#include "ui/bridge/strings.h"
#include "ui/theme/banner.h"
#include "workspace/debug.h"

#include <QFileDialog>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

constexpr int keyColumns = 3;

void presentReport(Banner& banner, const DebugReport& report) {
    const auto worst = std::ranges::max_element(report.checks, {}, &DebugCheck::verdict);
    if (worst->verdict == DebugCheck::Verdict::Passed)
        return banner.present(
            theme::Tone::Success,
            TargetForm::tr("It works. %1").arg(toQt(report.checks.back().finding).section(" (", 0, 0)));
    banner.present(report.passed() ? theme::Tone::Warning : theme::Tone::Danger,
                   explain({.message = worst->subject + ": " + worst->finding, .hint = worst->remedy}));
}

} // namespace

TargetForm::TargetForm(FormDialog& dialog, ChosenTarget target, std::function<ProfileSource()> profile)
    : m_dialog(dialog), m_draft(std::move(target.draft)), m_isNew(m_draft.keys.empty()),
      m_profile(std::move(profile)), m_keys(new QGridLayout), m_name(new QLineEdit(toQt(m_draft.name))),
      m_type(makeComboBox()), m_remember(new QCheckBox(tr("Keep the password in the system keychain"))) {
    m_remember->setObjectName("remember");
    m_remember->setChecked(target.remember);
    m_remember->setToolTip(
        tr("Otherwise a password is kept until Daybook closes. It is never written to a file."));
    for (const WarehouseType& type : warehouseTypes())
        m_type->addItem(toQt(type.label), toQt(type.type));
    const QString type = m_draft.keys.contains("type") ? toQt(m_draft.keys["type"]) : "postgres";
    if (m_type->findData(type) < 0)
        m_type->addItem(type, type);
    m_type->setCurrentIndex(m_type->findData(type));
    m_type->setEnabled(m_isNew);
    m_name->setEnabled(m_isNew);
    QVBoxLayout* column = flushColumn(this);
    column->setSpacing(theme::margin);
    auto* first = new QGridLayout;
    first->addWidget(stackedField(tr("Target"), "target", m_name), 0, 0);
    first->addWidget(stackedField(tr("Type"), "type", m_type), 0, 1);
    first->addWidget(new QWidget, 0, 2); // an empty column would get no spacing
    column->addLayout(first);
    column->addLayout(m_keys);
    column->addWidget(m_remember);
    for (QGridLayout* grid : {first, m_keys}) {
        grid->setSpacing(theme::margin);
        for (int i = 0; i < keyColumns; ++i)
            grid->setColumnStretch(i, 1);
    }
    dialog.body()->addWidget(this);
    QPushButton* test = makeButton(tr("Test connection"));
    dialog.extras()->addWidget(test);
    showFields();
    const auto password = m_fields.find("password");
    (m_isNew                      ? m_name
     : password == m_fields.end() ? m_keys->itemAt(0)->widget()
                                  : password->second)
        ->setFocus();
    connect(m_type, &QComboBox::currentIndexChanged, this, &TargetForm::showFields);
    connect(test, &QPushButton::clicked, this, &TargetForm::test);
}

void TargetForm::showFields() {
    m_tester.cancel();
    m_dialog.notice()->hide();
    while (m_keys->count() > 0)
        delete m_keys->itemAt(0)->widget();
    m_fields.clear();
    m_remember->hide();
    if (const WarehouseType* type = findWarehouseType(m_type->currentData().toString().toStdString()))
        for (const ProfileKey& key : type->keys)
            addKey(key);
    addKey({.name = "threads", .label = "Threads", .kind = ProfileKey::Kind::Number, .fallback = "4"});
    for (const auto& [name, value] : m_draft.keys)
        if (name != "type" && !m_fields.contains(name))
            addKey({.name = name, .label = name});
    QWidget* previous = m_type;
    for (int i = 0; i < m_keys->count(); ++i) {
        QWidget* field = m_keys->itemAt(i)->widget()->focusProxy();
        setTabOrder(std::exchange(previous, field), field);
    }
}

void TargetForm::addKey(const ProfileKey& key) {
    QWidget* field = key.kind == ProfileKey::Kind::Secret ? makeSecretField(key) : makeField(key);
    m_keys->addWidget(stackedField(toQt(key.label), toQt(key.name), field), m_keys->count() / keyColumns,
                      m_keys->count() % keyColumns);
}

QWidget* TargetForm::makeField(const ProfileKey& key) {
    const std::string name(key.name);
    QWidget* field = nullptr;
    if (key.choices.empty()) {
        field = m_fields[name] = new QLineEdit;
    } else {
        QComboBox* box = makeComboBox();
        box->setEditable(true);
        for (const std::string_view choice : key.choices)
            box->addItem(toQt(choice));
        box->setCurrentIndex(-1);
        m_fields[name] = box->lineEdit();
        field = box;
    }
    QLineEdit* line = m_fields[name];
    // dbt has no default for a port, and only one thread.
    if (const auto written = m_draft.keys.find(name); written != m_draft.keys.end())
        line->setText(toQt(written->second));
    else if (m_isNew && (key.required || key.kind == ProfileKey::Kind::Number))
        line->setText(toQt(key.fallback));
    if (name != "threads")
        line->setPlaceholderText(toQt(key.fallback));
    if (key.kind == ProfileKey::Kind::File)
        connect(line->addAction(theme::icon("folder"), QLineEdit::TrailingPosition), &QAction::triggered,
                this, [this, line] {
                    if (const QString path = QFileDialog::getOpenFileName(this); !path.isEmpty())
                        line->setText(path);
                });
    return field;
}

QWidget* TargetForm::makeSecretField(const ProfileKey& key) {
    const std::string name(key.name);
    QLineEdit* line = m_fields[name] = new QLineEdit;
    line->setEchoMode(QLineEdit::Password);
    m_remember->show();
    if (const auto typed = m_draft.typedSecrets.find(name); typed != m_draft.typedSecrets.end())
        line->setText(toQt(typed->second));
    line->setPlaceholderText(m_draft.writtenSecrets.contains(name) ? tr("As profiles.yml has it")
                                                                   : tr("Never written to a file"));
    return line;
}

Result<ChosenTarget> TargetForm::chosen() const {
    ChosenTarget chosen{{m_name->text().trimmed().toStdString(), {}, {}, m_draft.writtenSecrets},
                        m_remember->isChecked()};
    const std::string type = chosen.draft.keys["type"] = m_type->currentData().toString().toStdString();
    for (const auto& [name, line] : m_fields) {
        if (line->echoMode() == QLineEdit::Password && !line->text().isEmpty())
            chosen.draft.typedSecrets[name] = line->text().toStdString();
        else if (!line->text().trimmed().isEmpty())
            chosen.draft.keys[name] = line->text().trimmed().toStdString();
    }
    if (m_isNew)
        for (const ProfileKey& key : findWarehouseType(type)->keys)
            if (key.required && m_fields.at(std::string(key.name))->text().trimmed().isEmpty())
                return fail(tr("%1 is needed.").arg(toQt(key.label)).toStdString());
    return chosen;
}

void TargetForm::test() {
    const auto target = chosen();
    if (!target)
        return m_dialog.showError(target.error());
    m_dialog.notice()->present(theme::Tone::Neutral, tr("Connecting…"));
    m_tester.start(
        [readProfile = m_profile(), draft = target->draft](std::stop_token stop) -> Result<DebugReport> {
            TRY_ASSIGN(const design::ProfileDraft profile, readProfile());
            TRY_ASSIGN(const Target drafted, design::draftedTarget(profile, draft));
            return debugTarget(drafted, stop);
        },
        [this](const Result<DebugReport>& report) {
            report ? presentReport(*m_dialog.notice(), *report) : m_dialog.showError(report.error());
        });
}

} // namespace daybook
