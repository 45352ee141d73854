package io.jenkins.plugins.dbt.core.invocation;

import static io.jenkins.plugins.dbt.core.invocation.Bench.statuses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PackagesTest {
    private static final String INSTALLING = "Running dbt deps";
    private static final String PACKAGES = "packages: [{local: vendor/tools}]\r\n";

    /** Installs as dbt does, and fails as often as the file "failures" has lines. */
    private static final String SCRIPT = """
            if [ "$1" = deps ]; then
              rm -rf "$FOLDER"; mkdir -p "$FOLDER"
              if [ -s failures ]; then tail -n +2 failures >rest; mv rest failures; echo no network; exit 2; fi
              cp packages.yml "$FOLDER/installed"
            else
              echo running; while [ -e hold ]; do sleep 0.1; done; cat "$FOLDER/installed"
            fi""";

    @TempDir
    Path root;

    @Test
    @Tag(RealDbt.EVERY_VERSION)
    void installsOnceForTwoLanesAndKeepsThePackagesWhenAnInstallFails() throws Exception {
        Bench bench = Bench.real(
                root,
                Map.of(
                        "packages.yml", PACKAGES,
                        "vendor/tools/dbt_project.yml", "name: tools",
                        "vendor/tools/macros/one.sql", "{% macro one() %}1{% endmacro %}",
                        "models/a.sql", "select {{ tools.one() }} as id",
                        "models/b.sql", "select {{ tools.one() }} as id"));

        Bench.Running first = bench.start("run --target memory --select a", 0);
        Bench.Running second = bench.start("run --target memory --select b", 1);

        assertThat(statuses(first.result())).as(first.seen().console()).containsExactly("a success");
        assertThat(statuses(second.result())).as(second.seen().console()).containsExactly("b success");
        assertThat(first.seen().console() + second.seen().console()).containsOnlyOnce(INSTALLING);
        assertThat(bench.project.resolve("target/run_results.json"))
                .content(UTF_8)
                .doesNotContain("model.shop.b");
        assertThat(bench.scratch.resolve("lane-1/target/manifest.json")).exists();

        bench.write("packages.yml", "packages: [{local: vendor/gone}]");
        assertThat(bench.invoke("run").error()).startsWith("dbt deps failed: ").contains("gone");
        assertThat(bench.seen.calls).isEmpty();
        assertThat(bench.project.resolve("dbt_packages/tools/macros/one.sql")).exists();

        // As a checkout does, which also removes the lock that dbt wrote.
        bench.write("packages.yml", PACKAGES);
        Files.delete(bench.project.resolve("package-lock.yml"));
        assertThat(statuses(bench.invoke("run --select a"))).containsExactly("a success");
        assertThat(bench.seen.console()).doesNotContain(INSTALLING);
    }

    @Test
    void triesAgainAndInstallsOnlyWhenSomethingChanged() throws IOException {
        Bench bench = scripted("vendored/dbt");
        bench.write("dbt_project.yml", "\uFEFFname: shop\r\npackages-install-path: \"{{ env_var('FOLDER') }}\"\r\n");
        bench.write("failures", "1\n2\n");

        assertThat(bench.invoke("run").error()).isNull();
        assertThat(bench.seen.console()).contains("Attempt 3 of 3", PACKAGES.strip());
        assertThat(installs(bench)).isFalse();

        bench.write("package-lock.yml", "upgraded");
        assertThat(installs(bench)).isTrue();

        Folders.delete(bench.project.resolve("vendored"));
        assertThat(installs(bench)).isTrue();

        bench.write("packages.yml", "packages: [{git: x, revision: \"{{ env_var('TAG') }}\"}]");
        assertThat(bench.invoke("deps").error()).isNull();
        assertThat(installs(bench)).as("after a deps command").isFalse();

        bench.env.put("TAG", "v2");
        assertThat(installs(bench)).isTrue();

        Files.delete(bench.project.resolve("packages.yml"));
        assertThat(installs(bench)).isFalse();
        assertThat(bench.project.resolve("vendored/dbt")).doesNotExist();
    }

    @Test
    void waitsUntilNoOtherLaneReadsThePackages() throws Exception {
        Bench bench = scripted("dbt_packages");
        bench.write("hold", "");
        Bench.Running reading = bench.start("run", 0);
        reading.awaitConsole("running");

        bench.write("packages.yml", "packages: [{local: newer}]");
        Bench.Running installing = bench.start("run", 1);
        installing.awaitConsole("Waiting for another dbt command");
        Files.delete(bench.project.resolve("hold"));

        assertThat(List.of(reading.result(), installing.result())).allMatch(result -> result.error() == null);
        assertThat(reading.seen().console()).contains("vendor/tools");
        assertThat(installing.seen().console()).contains("newer");
    }

    private Bench scripted(String folder) throws IOException {
        Bench bench = Bench.scripted(root, SCRIPT);
        bench.env.put("FOLDER", folder);
        bench.write("packages.yml", PACKAGES);
        return bench;
    }

    private static boolean installs(Bench bench) throws IOException {
        bench.invoke("run");
        return bench.seen.console().contains(INSTALLING);
    }
}
