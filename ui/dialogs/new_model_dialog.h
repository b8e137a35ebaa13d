#pragma once

#include "design/editing/new_model.h"
#include "ui/bridge/worker.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/item_list.h"

#include <QCheckBox>
#include <QStackedWidget>

namespace daybook {

/// Makes a model, and what it needs, from a table in the warehouse.
class NewModelDialog : public FormDialog {
    Q_OBJECT
public:
    NewModelDialog(QWidget* parent, Workspace workspace);

    /// Once it is accepted.
    const std::string& modelFile() const { return m_changes.back().file; }
    bool buildsStaging() const { return m_buildStaging->isChecked(); }

private:
    QWidget* makeTablePicker();
    QWidget* makeChoices();
    void listTables();
    void filterTables();
    void chooseTable(int row);
    void takeColumns(std::vector<Column> columns);
    void findBegin();
    void refresh();
    void showMessage(const QString& icon, const QString& title, const QString& body = {}, Remedy remedy = {});

    Workspace m_workspace;
    design::NewModel m_model;
    std::vector<Relation> m_shown;
    std::vector<design::FileChange> m_changes;
    QLineEdit* m_filter;
    ItemList* m_tables;
    QStackedWidget* m_pages;
    EmptyState* m_message;
    QFormLayout* m_form;
    QLineEdit* m_name;
    QComboBox* m_time;
    QComboBox* m_strategy;
    QComboBox* m_grain;
    QLineEdit* m_begin;
    QComboBox* m_key;
    QLabel* m_files;
    QCheckBox* m_buildStaging;
    Worker m_asker;
    Worker m_scaffolder;
};

} // namespace daybook
