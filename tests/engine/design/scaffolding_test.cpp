#include "design/editing/new_model.h"
#include "design/editing/rename.h"
#include "design/editing/targets.h"
#include "design_shop.h"

#include <QScopeGuard>

namespace daybook::design {
namespace {

NewModel modelOfTable(const Workspace& workspace, const std::string& table) {
    NewModel model{.name = "facts", .otherTables = must(listTables(workspace))};
    const auto found = std::ranges::find(model.otherTables, table, &Relation::identifier);
    model.table = model.otherTables.at(found - model.otherTables.begin());
    model.columns = must(tableColumns(workspace, model.table));
    model.timeColumn = model.columns.back().name;
    model.begin = must(earliestDate(workspace, model.table, model.columns.back())).value();
    return model;
}

TEST_F(DesignShopOnPostgres, ANewModelRunsWithEachStrategyWhateverTheTablesNames) {
    warehouse.execute(
        R"(create schema "Raw Data"; create table "Raw Data"."売上 it's" (id int, "user" text, "Sold At" timestamptz);
                         insert into "Raw Data"."売上 it's" values (1, 'ann', '2024-10-03 09:00Z'), (2, 'bo', '2024-10-08 09:00Z'))");
    for (const std::string& strategy : strategiesFor(*warehouse.dialect())) {
        const Workspace workspace = project.open();
        NewModel model = modelOfTable(workspace, "売上 it's");
        EXPECT_EQ(model.begin, "2024-10-03");
        model.name = "by_" + strategy;
        model.strategy = strategy;
        model.key = "id";
        const auto changes = must(scaffoldModel(*workspace.manifest, model));
        EXPECT_EQ(changes.size(), strategy == "microbatch" ? 5 : 2)
            << "the source and staging view are made once";
        must(writeChanges(project.folder().path(), changes));
        for (int run = 0; run < 2; ++run)
            EXPECT_EQ(project.run({.selection = {{"+" + model.name}}}).outcome, Outcome::Succeeded)
                << strategy;
        EXPECT_THAT(warehouse.rows("select t.user from " + model.name + " t order by id"),
                    ElementsAre("ann", "bo"));
    }
}

TEST_F(DesignShop, ANewModelTakesNoNameThatIsInUse) {
    const Workspace workspace = project.open();
    NewModel model = modelOfTable(workspace, "raw_sales");
    for (const char* name : {"products", "raw_products", "RAW_SALES", "../up", "2nd", ""}) {
        model.name = name;
        EXPECT_FALSE(scaffoldModel(*workspace.manifest, model)) << name;
    }
}

TEST_F(DesignShop, EachTableIsListedOnceAndNoneThatTheProjectBuilds) {
    project.run({.selection = {{"products"}}});
    warehouse.execute(R"(create table "ext.visits" (at timestamp))");
    std::vector<std::string> names;
    for (const Relation& table : must(listTables(project.open())))
        names.push_back(table.schema + " " + table.identifier);
    EXPECT_THAT(names, testing::UnorderedElementsAre("ext visits", "main raw_products", "main raw_sales"));
}

TEST_F(DesignShop, AModelIsNotRenamedOntoASourcesTable) {
    const Workspace workspace = project.open();
    EXPECT_FALSE(renameNode(*workspace.manifest, modelIn(workspace, "products"), "raw_products"));
}

TEST_F(DesignShop, NothingIsWrittenOverAFileThatHasChanged) {
    const auto written = writeChanges(project.folder().path(),
                                      {{"models/new.sql", "", "select 1"}, {"models/products.sql", "", "x"}});
    ASSERT_FALSE(written);
    EXPECT_EQ(written.error().file, "models/products.sql");
    EXPECT_FALSE(std::filesystem::exists(project.folder().path("models/new.sql")));
}

TEST_F(DesignShop, RenamingFollowsEveryMention) {
    project.write("dbt_project.yml",
                  "name: shop\nprofile: shop\nmodels:\n  shop:\n    products:\n      +materialized: table\n");
    project.model(
        "sales",
        "\xEF\xBB\xBFselect 'products' from {{ ref( \"products\" ) }}, {{ ref('shop', 'products').render() }}\r\n");
    project.write(
        "models/all.yml",
        "models:\n  - name: products # the list\n  - name: sales\n    columns:\n      - name: products\n"
        "        data_tests:\n          - relationships: {to: \"ref('products')\", field: id}\n");
    const Workspace workspace = project.open();
    must(writeChanges(project.folder().path(),
                      must(renameNode(*workspace.manifest, modelIn(workspace, "products"), "goods"))));

    EXPECT_TRUE(must(readStored(project.folder().path("models/sales.sql")))->byteOrderMark);
    EXPECT_EQ(project.folder().read("models/sales.sql"),
              "select 'products' from {{ ref( \"goods\" ) }}, {{ ref('shop', 'goods').render() }}\r\n");
    EXPECT_THAT(project.folder().read("models/all.yml"),
                HasSubstr("- name: goods # the list\n  - name: sales\n    columns:\n      - name: products"));
    const Workspace renamed = project.open();
    EXPECT_EQ(renamed.manifest->problems.size(), 0);
    EXPECT_FALSE(renamed.manifest->find("model.shop.products"));
    EXPECT_EQ(renamed.manifest->node(modelIn(renamed, "goods")).config.materialized, "table");
}

TEST_F(DesignShop, DeletingTakesTheYamlEntryToo) {
    project.write("models/all.yml",
                  "models:\n  - name: products\n    description: Gone\n  - name: stg_sales\n");
    const Workspace workspace = project.open();
    const auto changes = must(deleteNode(*workspace.manifest, modelIn(workspace, "products")));
    ASSERT_EQ(changes.size(), 2);
    EXPECT_FALSE(changes[0].after);
    EXPECT_EQ(changes[1].after, "models:\n  - name: stg_sales\n");
}

TEST(Targets, ANewProjectLoadsAndItsPasswordIsInNoFile) {
    const test::Scratch folder;
    const LoadOptions options{.projectDir = folder.path("new"), .profilesDir = folder.path("new")};
    const TargetDraft target{"dev",
                             {{"type", "postgres"},
                              {"host", "db"},
                              {"port", "5433"},
                              {"user", "007"},
                              {"dbname", "d"},
                              {"schema", "s"}},
                             {{"password", "typed-in-the-form"}}};
    const ProfileDraft profile = must(readProfileDraft(options, "shop"));
    EXPECT_EQ(must(draftedTarget(profile, target)).keys["password"], "typed-in-the-form");
    must(createProject(profile, target));
    EXPECT_EQ(folder.read("new/profiles.yml"),
              "shop:\n  target: dev\n  outputs:\n    dev:\n      type: postgres\n      host: db\n"
              "      port: 5433\n      user: \"007\"\n"
              "      password: \"{{ env_var('DBT_ENV_SECRET_SHOP_DEV_PASSWORD', '') }}\"\n"
              "      dbname: d\n      schema: s\n");
    EXPECT_EQ(must(openWorkspace(options)).manifest->projectName, "shop");
    EXPECT_FALSE(createProject(must(readProfileDraft(options, "other")), target));
}

TEST(Targets, TheFormEditsTheProfileThatARunWouldUse) {
    const test::Scratch folder;
    folder.write("dbt_project.yml", "name: shop\nprofile: \"{{ var('place', 'home') }}\"\n");
    const auto profileName = [&](const char* vars) {
        return must(readProfileDraft(
                        {.projectDir = folder.path(), .profilesDir = folder.path(), .vars = vars}))
            .name;
    };
    EXPECT_EQ(profileName(""), "home");
    EXPECT_EQ(profileName("place: away"), "away");
    qputenv("DBT_PROFILE", "named");
    const auto unset = qScopeGuard([] { qunsetenv("DBT_PROFILE"); });
    EXPECT_EQ(profileName(""), "named");
}

TEST(Targets, EditingOneLeavesTheRestAsWritten) {
    const test::Scratch folder;
    folder.write("dbt_project.yml", "name: shop\nprofile: shop\n");
    const std::string head =
        "shop:\n  outputs:\n    dev:\n      type: postgres\n      password: 'old'\n      user: \"{{ env_var('U') }}\"\n";
    folder.write("profiles.yml", head + "      host: a # near\n      sslmode: require\n");
    const ProfileDraft profile =
        must(readProfileDraft({.projectDir = folder.path(), .profilesDir = folder.path()}));
    TargetDraft target = profile.targets.at(0);
    EXPECT_FALSE(target.keys.contains("password"));
    target.keys["host"] = "b";
    target.keys.erase("sslmode");
    target.typedSecrets["password"] = "new";
    EXPECT_EQ(must(changeTarget(profile, target)).after, head + "      host: b # near\n");
}

} // namespace
} // namespace daybook::design
