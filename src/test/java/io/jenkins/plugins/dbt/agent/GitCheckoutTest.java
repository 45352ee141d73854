package io.jenkins.plugins.dbt.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.Util;
import hudson.model.TaskListener;
import hudson.util.StreamTaskListener;
import io.jenkins.plugins.dbt.core.run.Change;
import io.jenkins.plugins.dbt.testing.GitRepo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class GitCheckoutTest extends WithCheckout {
    @Test
    void makesTheTrackedFilesThoseOfTheCommitAndKeepsTheRest() throws Exception {
        assertThat(checkout("", null)).isEqualTo(repo.head());
        Files.writeString(Files.createDirectory(files.resolve("target")).resolve("partial_parse.msgpack"), "cache");
        Files.writeString(files.resolve("a.sql"), "edited");
        Files.delete(files.resolve("b.sql"));

        checkout("", null);
        assertThat(files.resolve("a.sql")).hasContent("one");
        assertThat(files.resolve("b.sql")).hasContent("one");

        Files.writeString(files.resolve("new.sql"), "in the way");
        Files.createFile(files.resolve(".git/index.lock"));
        repo.git("rm", "-r", "old");
        String second = repo.commit("Second", Map.of("a.sql", "two", "new.sql", "two"));
        assertThat(checkout("main", null)).isEqualTo(second);
        assertThat(files.resolve("a.sql")).hasContent("two");
        assertThat(files.resolve("new.sql")).hasContent("two");
        assertThat(files.resolve("old")).doesNotExist();
        assertThat(files.resolve("target/partial_parse.msgpack")).hasContent("cache");
    }

    @Test
    void followsBranchesTagsForcePushesAndAnotherUrl() throws Exception {
        String first = repo.head();
        repo.tag("v1");
        repo.branch("team/next");
        String second = repo.commit("Second", Map.of("a.sql", "two"));

        assertThat(checkout("", null)).isEqualTo(second);
        assertThat(checkout("v1", null)).isEqualTo(first);
        assertThat(checkout("refs/heads/team/next", null)).isEqualTo(second);
        repo.forcePush(first);
        assertThat(checkout(" team/next ", null)).isEqualTo(first);

        repo = GitRepo.of(folder.resolve("other"), Map.of("other.sql", "other"));
        assertThat(checkout("main", null)).isEqualTo(repo.head());
        assertThat(files.toFile().list()).containsOnly(".git", "other.sql");
    }

    @Test
    void aPinnedCommitIsFetchedFromAnyBranchAndThenNeedsNoNetwork() throws Exception {
        repo.branch("side");
        String pinned = repo.commit("Aside", Map.of("a.sql", "aside"));
        repo.switchTo("main");
        assertThat(checkout("main", pinned.substring(0, 8))).isEqualTo(pinned);
        checkout("main", null);

        Util.deleteRecursive(repo.folder().toFile());
        assertThat(checkout("main", pinned)).isEqualTo(pinned);
        assertThat(files.resolve("a.sql")).hasContent("aside");
    }

    @Test
    void aCommitThatIsGoneFailsAndDoesNotFallBackToTheBranch() throws Exception {
        String first = repo.head();
        String gone = repo.commit("Regretted", Map.of("a.sql", "two"));
        repo.forcePush(first);

        assertThatThrownBy(() -> checkout("main", gone))
                .isInstanceOf(AbortException.class)
                .hasMessageContainingAll(gone, "force-push");
        assertThatThrownBy(() -> checkout("main", "HEAD")).hasMessageContaining("is not a commit id");
        assertThat(files.resolve("a.sql")).doesNotExist();
    }

    @Test
    void aMissingBranchFailsWithThoseThatExistEvenIfItOnceDid() throws Exception {
        repo.branch("release");
        checkout("release", null);
        repo.git("branch", "--move", "stable");
        repo.git("symbolic-ref", "HEAD", "refs/heads/master");

        failureOf(repo.url(), "release", null).hasMessageContainingAll("no branch or tag \"release\"", "main, stable.");
        failureOf(repo.url(), "*/main", null).hasMessageContaining("\"*/main\" cannot be the name of a branch");
        failureOf(repo.url(), "", null).hasMessageContainingAll("no default branch", "main, stable.");
    }

    @Test
    void refusesASeedThatIsInLfsAndWarnsOfOtherCsvFiles() throws Exception {
        String pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "a".repeat(64) + "\nsize 9\n";
        repo.commit(
                "Add samples",
                Map.of(
                        "dbt/dbt_project.yml",
                        "name: shop",
                        "dbt/seeds/plain.csv",
                        "version\n1\n",
                        "dbt/data/big.csv",
                        pointer));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        new GitCheckout(repo.url(), "", null)
                .checkout(build, workspace, null, new EnvVars(), new StreamTaskListener(log, UTF_8));
        assertThat(log.toString(UTF_8)).contains("WARNING: Git LFS", "dbt/data/big.csv");

        for (String paths : List.of("[seeds, ./data/]", "[.]", "['{{ var(1) }}']")) {
            repo.commit("Load them", Map.of("dbt/dbt_project.yml", "\uFEFFseed-paths: " + paths + "\r\n"));
            failureOf(repo.url(), "", null).hasMessageContaining("The seed dbt/data/big.csv is stored in Git LFS");
        }

        repo.commit("Move them", Map.of("dbt/dbt_project.yml", "name: shop", "dbt/seeds/eu/big.CSV", pointer));
        failureOf(repo.url(), "", null).hasMessageContaining("The seed dbt/seeds/eu/big.CSV");
        failureOf(repo.url(), "", null).hasMessageContaining("The seed dbt/seeds/eu/big.CSV");

        repo.commit("Commit the rows", Map.of("dbt/seeds/eu/big.CSV", "id\n1\n"));
        assertThat(checkout("", null)).isEqualTo(repo.head());
    }

    @Test
    void checksOutSubmodulesAtTheirCommitsAndRemovesThoseThatAreGone() throws Exception {
        GitRepo macros = GitRepo.of(folder.resolve("macros"), Map.of("m.sql", "one"));
        GitRepo shared = GitRepo.of(folder.resolve("shared"), Map.of("s.sql", "one"));
        link(shared, "macros", macros.url(), macros.head());
        link(repo, "models/shared", "../shared", shared.head());
        String newer = shared.commit("Move on", Map.of("s.sql", "two"));
        checkout("", null);
        assertThat(files.resolve("models/shared/s.sql")).hasContent("one");
        assertThat(files.resolve("models/shared/macros/m.sql")).hasContent("one");

        link(repo, "models/shared", "../shared", newer);
        assertThat(checkout("", null)).isEqualTo(repo.head());
        assertThat(files.resolve("models/shared/s.sql")).hasContent("two");

        link(repo, "models/shared", "../moved", macros.head());
        failureOf(repo.url(), "", null).hasMessageContainingAll("submodule models/shared", "no Git repository at");

        repo.git("config", "--file", ".gitmodules", "submodule.models/shared.update", "none");
        repo.commit("Leave it out", Map.of());
        checkout("", null);
        assertThat(files.resolve("models/shared/s.sql")).doesNotExist();
    }

    @Test
    void aSubmoduleGetsNeitherTheCredentialsOfAnotherServerNorAFolderOfTheAgent() throws Exception {
        store(CredentialsScope.GLOBAL, "both", "right");
        GitRepo shared = GitRepo.of(folder.resolve("shared"), Map.of("s.sql", "one"));
        try (GitServer elsewhere = new GitServer(shared, "jenkins", "right")) {
            for (var refusal : Map.of(elsewhere.url(), "asks for credentials", shared.url(), "folder of the agent")
                    .entrySet()) {
                link(repo, "shared", refusal.getKey(), shared.head());
                try (GitServer server = new GitServer(repo, "jenkins", "right")) {
                    failureOf(server.url(), "", "both").hasMessageContainingAll("submodule shared", refusal.getValue());
                }
            }
        }
        assertThat(GitUrl.parse("git@example.com:team/shop.git").resolve("../shared.git"))
                .hasToString("git@example.com:team/shared.git")
                .matches(GitUrl.parse("ssh://git@Example.com:22/team/other.git")::hasServerOf);
    }

    @Test
    void aSubmoduleIsNeverCheckedOutThroughASymbolicLink() throws Exception {
        GitRepo shared = GitRepo.of(folder.resolve("shared"), Map.of("s.sql", "one"));
        Path outside = Files.createDirectory(folder.resolve("outside"));
        for (String name : List.of("replaced", "parent")) {
            Files.createSymbolicLink(repo.folder().resolve(name), outside);
        }
        repo.commit("Add links", Map.of());
        checkout("", null);
        repo.git("rm", "replaced", "parent");
        Files.createSymbolicLink(files.resolve("untracked"), outside);
        List<String> paths = List.of("replaced", "parent/below", "untracked/below");
        for (String path : paths) {
            link(repo, path, "../shared", shared.head());
        }

        checkout("", null);

        assertThat(paths)
                .allSatisfy(path -> assertThat(files.resolve(path + "/s.sql")).hasContent("one"));
        assertThat(outside).isEmptyDirectory();
    }

    /** Commits a submodule without cloning it. */
    private static void link(GitRepo parent, String path, String url, String commit) throws IOException {
        Files.createDirectories(parent.folder().resolve(path));
        parent.git("config", "--file", ".gitmodules", "submodule." + path + ".path", path);
        parent.git("config", "--file", ".gitmodules", "submodule." + path + ".url", url);
        parent.git("update-index", "--add", "--cacheinfo", "160000," + commit + "," + path);
        parent.commit("Link " + path, Map.of());
    }

    @Test
    void listsTheNewestChangesSinceAKnownCommit() throws Exception {
        String first = repo.head();
        for (int i = 1; i <= 52; i++) {
            repo.commit("Change " + i + "\n\nA body.", Map.of());
        }
        String head = checkout("", null);

        List<Change> changes = GitCheckout.changes(workspace, first, head, TaskListener.NULL);

        assertThat(changes).hasSize(50);
        assertThat(changes.get(0))
                .extracting(Change::commit, Change::author, Change::message)
                .containsExactly(head, "Analytics team", "Change 52");
        assertThat(GitCheckout.changes(workspace, changes.get(2).commit(), head, TaskListener.NULL))
                .isEqualTo(changes.subList(0, 2));
        assertThat(GitCheckout.changes(workspace, "f".repeat(40), head, TaskListener.NULL))
                .isEmpty();
    }
}
