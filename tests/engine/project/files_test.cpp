#include "project/profile.h"
#include "project/source_file.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

class ProjectFiles : public testing::Test {
protected:
    ProjectFiles() { scratch.write("shop/dbt_project.yml", "name: shop"); }

    ProjectFolder folder() const { return {scratch.path("shop"), buffers}; }

    Result<std::vector<Package>> packages() const {
        SetupReader reader(folder());
        return readPackages(reader, must(readProjectFile(reader)), {});
    }

    SourceFiles files(const SourceFiles& previous = {}) const {
        return readSourceFiles(folder(), must(packages()), previous);
    }

    std::vector<std::string> paths() const {
        std::vector<std::string> all;
        for (const auto& file : files())
            all.push_back(file->path);
        return all;
    }

    Result<Profile> profile(std::string_view text, ProfileChoice choice = {"shop"}) {
        scratch.write("shop/profiles.yml", text);
        SetupReader reader(folder());
        choice.profilesDir = scratch.path("shop");
        auto read = readProfile(reader, choice, {});
        warnings = reader.warnings;
        return read;
    }

    test::Scratch scratch;
    Buffers buffers;
    std::vector<Diagnostic> warnings;
};

TEST_F(ProjectFiles, ListsWhatDbtReadsAndUnsavedFilesToo) {
    for (const char* path :
         {"models/a.sql", "models/売上 1;2/b.yaml", "models/.#a.sql", "models/notes.txt", "models/old/c.sql",
          "models/d_draft.sql", "tests/generic/t.sql", "seeds/s.csv", "elsewhere/e.sql"})
        scratch.write(std::string("shop/") + path, "");
    scratch.write("shop/.dbtignore", "# drafts\r\nold/\r\n*_draft.sql\r\n");
    buffers["models/new.sql"] = "select 1";
    EXPECT_THAT(paths(), ElementsAre("seeds/s.csv", "models/a.sql", "models/new.sql",
                                     "models/売上 1;2/b.yaml", "tests/generic/t.sql"));
    EXPECT_EQ(files().back()->role, FileRole::Macros);
}

TEST_F(ProjectFiles, TakesAnExtensionInCapitals) {
    for (const char* path : {"shop/models/a.SQL", "shop/models/b.Yml", "shop/models/sql", "shop/seeds/S.CSV"})
        scratch.write(path, "");
    EXPECT_THAT(paths(), ElementsAre("seeds/S.CSV", "models/a.SQL", "models/b.Yml"));
}

TEST_F(ProjectFiles, DoesNotDoWithoutAnUnreadableDbtignore) {
    scratch.write("shop/.dbtignore", "# d\xe9j\xe0 vu\nold/");
    EXPECT_THAT(toText(packages().error()), HasSubstr(".dbtignore:1:1: the file is not UTF-8"));
}

TEST_F(ProjectFiles, FollowsPathsAndLinksOutOfTheProjectButNeverInALoop) {
    scratch.write("shop/dbt_project.yml", "name: shop\nmodel-paths: [./models/, ../common]");
    scratch.write("shop/models/a.sql", "");
    scratch.write("common/b.sql", "");
    scratch.write("linked/c.sql", "");
    std::filesystem::create_directory_symlink(scratch.path(), scratch.path("shop/models/up"));
    std::filesystem::create_directory_symlink(scratch.path("linked"), scratch.path("shop/models/in"));
    std::filesystem::create_directory_symlink(scratch.path("shop/models"), scratch.path("linked/back"));
    EXPECT_THAT(paths(), ElementsAre("models/a.sql", "models/in/c.sql", "../common/b.sql"));
}

TEST_F(ProjectFiles, KeepsTheFilesWhoseTextIsUnchanged) {
    scratch.write("shop/models/a.sql", "select 1");
    scratch.write("shop/models/b.sql", "select 2");
    const SourceFiles before = files();
    scratch.write("shop/models/b.sql", "select 3");
    const SourceFiles after = files(before);
    EXPECT_EQ(after[0], before[0]);
    EXPECT_EQ(after[1]->text, "select 3");
}

TEST_F(ProjectFiles, NamesAFileThatIsNotUtf8) {
    scratch.write("shop/models/a.sql", "select 1\n-- \x94\x84\x8f\xe3");
    EXPECT_THAT(toText(*files()[0]->error), HasSubstr("models/a.sql:2:1: the file is not UTF-8"));
    scratch.write("shop/models/a.sql", std::string_view("s\0e\0l\0", 6));
    EXPECT_THAT(toText(*files()[0]->error), HasSubstr("models/a.sql:1:1: the file is not UTF-8"));
}

TEST_F(ProjectFiles, FindsInstalledAndLocalPackages) {
    scratch.write("shop/packages.yml", "packages:\n  - package: acme/tools\n  - local: ../near");
    scratch.write("near/dbt_project.yml", "name: near");
    EXPECT_THAT(toText(packages().error()),
                HasSubstr("packages.yml:2:14: the package acme/tools is not installed"));
    EXPECT_THAT(packages().error().hint, HasSubstr("dbt deps"));

    scratch.write("shop/dbt_packages/tools/dbt_project.yml", "name: tools");
    const std::vector<Package> found = must(packages());
    ASSERT_EQ(found.size(), 3);
    EXPECT_EQ(found[1].folder, "dbt_packages/tools/");
    EXPECT_EQ(found[2].folder, "../near/");
}

constexpr std::string_view twoTargets = R"(shop:
  target: dev
  outputs:
    dev: {type: postgres, port: "{{ env_var('DAYBOOK_UNSET_PORT', '5433') | as_number }}", password: "{{ env_var('DAYBOOK_UNSET') }}"}
    prod: {type: postgres, host: "{{ env_var('DAYBOOK_UNSET') }}"}
)";

TEST_F(ProjectFiles, RendersOnlyTheChosenTarget) {
    const Profile dev = must(profile(twoTargets));
    EXPECT_THAT(dev.targetNames, ElementsAre("dev", "prod"));
    EXPECT_EQ(dev.output["port"].integer(), 5433);
    const std::string error = toText(profile(twoTargets, {.name = "shop", .target = "prod"}).error());
    EXPECT_THAT(error, HasSubstr("profiles.yml:5:"));
    EXPECT_THAT(error, HasSubstr("the environment variable DAYBOOK_UNSET is not set"));
}

TEST_F(ProjectFiles, OpensWithoutAPasswordAndTakesATypedOne) {
    EXPECT_TRUE(must(profile(twoTargets)).output["password"].isNull());
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_THAT(warnings[0].message, HasSubstr("DAYBOOK_UNSET"));
    EXPECT_EQ(
        must(profile(twoTargets, {.name = "shop", .keys = {{"password", "{{x"}}})).output["password"].text,
        "{{x");
    EXPECT_TRUE(warnings.empty());
}

TEST_F(ProjectFiles, OffersTheProfilesAndTargetsThatThereAre) {
    EXPECT_THAT(profile(twoTargets, {"other"}).error().hint, HasSubstr("one of: shop"));
    EXPECT_THAT(profile(twoTargets, {.name = "shop", .target = "qa"}).error().hint,
                HasSubstr("one of: dev, prod"));
    EXPECT_THAT(profile("shop: {target: dev, outputs: {dev: {host: x}}}").error().message,
                HasSubstr("has no type"));
}

} // namespace
} // namespace daybook
