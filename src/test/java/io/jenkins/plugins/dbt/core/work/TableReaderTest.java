package io.jenkins.plugins.dbt.core.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.TableReading;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real dbt polls a DuckDB file. */
@Tag("slow")
class TableReaderTest {
    private final DatabaseFiles files = new DatabaseFiles();

    @TempDir
    Path root;

    @Test
    @Tag(RealDbt.EVERY_VERSION)
    void readsWhatItCanAndGivesWayToRuns() throws Exception {
        RealDbt.assumeBefore("2.0", "Python objects in Jinja");
        Path database = RealDbt.project(root.resolve("project"), Map.of()).resolve("shop.duckdb");
        String setUp = """
                create table orders as select timestamp '2027-01-02 03:04:05.678' as "Loaded" from range(2);
                create table empty (loaded date);
                create view endless as select max(hash(range)) as loaded from range(1000000000000)""";
        RealDbt.execute(database, setUp);

        try (DatabaseFiles.Use run = files.use()) {
            assertThat(read("endless")).as("beside a run that may be on DuckDB").isEmpty();
            assertThat(files.areInTheWayOf(1)).isTrue();

            run.read("03:00:00  Registered adapter: postgres=1.10.0\n");
            TablePoller.Result result = read("main.orders", "missing", "empty").orElseThrow();

            assertThat(result.tables())
                    .isEqualTo(Map.of(
                            "main.orders",
                            new TableReading("2027-01-02 03:04:05.678", 2),
                            "empty",
                            TableReading.EMPTY));
            assertThat(result.error()).startsWith("There is no table \"main\".\"missing\" in the target dev.");
        }

        FutureTask<Optional<TablePoller.Result>> poll = new FutureTask<>(() -> read("endless"));
        new Thread(poll).start();
        Eventually.holds("the poll's lock on the file", () -> isLocked(database));
        DatabaseFiles.Use run = files.use();
        try (run) {
            assertThat(RealDbt.query(database, "select count(*) from orders")).containsExactly("2");
        }
        assertThat(poll.get(1, TimeUnit.MINUTES)).isEmpty();
    }

    private Optional<TablePoller.Result> read(String... tables) throws IOException, InterruptedException {
        Workspace workspace = new Workspace(
                root.resolve("project").toString(),
                null,
                root.resolve("scratch").toString(),
                "dbt",
                RealDbt.env(),
                List.of());
        return new TableReader(files, 1, new LocalHost(), workspace)
                .read(DbtCommand.parse("build"), new NewData(List.of(tables), "loaded", null));
    }

    /** Asks the kernel's list, as trying to take the lock could keep dbt from getting it. */
    private static boolean isLocked(Path file) throws IOException {
        return Files.readString(Path.of("/proc/locks")).contains(":" + Files.getAttribute(file, "unix:ino") + " ");
    }
}
