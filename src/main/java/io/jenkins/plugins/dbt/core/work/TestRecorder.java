package io.jenkins.plugins.dbt.core.work;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.run.ConnectionTest;
import io.jenkins.plugins.dbt.core.run.ConnectionTest.Stage;
import io.jenkins.plugins.dbt.core.run.ConnectionTest.Status;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Writes one Save &amp; Test to the ledger as it goes. Once it has ended or been replaced, nothing is written. */
public final class TestRecorder {
    private final Ledger ledger;
    private final Clock clock;
    private final long projectId;
    private final String id;

    private TestRecorder(Ledger ledger, Clock clock, long projectId, String id) {
        this.ledger = ledger;
        this.clock = clock;
        this.projectId = projectId;
        this.id = id;
    }

    /** Replaces the project's last test by one that waits for an agent. */
    public static TestRecorder open(Ledger ledger, Clock clock, long projectId, String person) {
        ConnectionTest test = ConnectionTest.queued(person, clock.instant());
        ledger.projects().setTest(projectId, test);
        return new TestRecorder(ledger, clock, projectId, test.id());
    }

    /** Ends the tests that a stop of Jenkins cut off. */
    public static void abandonAll(Ledger ledger, Clock clock) {
        for (ProjectEntry project : ledger.projects().all()) {
            ledger.projects()
                    .test(project.id())
                    .ifPresent(test -> new TestRecorder(ledger, clock, project.id(), test.id())
                            .abort(Texts.text("work.check.cutOff")));
        }
    }

    public void begin(Stage stage) {
        change(test -> test.with(stage, Status.RUNNING, null));
    }

    public void pass(Stage stage, @CheckForNull String finding) {
        change(test -> test.with(stage, Status.PASSED, finding));
    }

    public void fail(Stage stage, String cause) {
        change(test -> test.with(stage, Status.FAILED, cause));
    }

    /** Takes masked text. */
    public void print(String text) {
        change(test -> test.withOutput(text));
    }

    public void end() {
        change(test -> test.ended(clock.instant()));
    }

    /** Ends the test with a failure of the stage that it has reached. */
    public void abort(String cause) {
        change(test -> test.failing(cause).ended(clock.instant()));
    }

    void keep(Graph graph) {
        String hash = graph.hash();
        whileOpen(test -> {
            ledger.graphs().add(hash, graph);
            ledger.projects().setGraph(projectId, hash, clock.instant());
        });
    }

    void keepLastGraph(String why) {
        whileOpen(test -> ledger.projects().setGraphProblem(projectId, why));
    }

    Instant now() {
        return clock.instant();
    }

    private void change(UnaryOperator<ConnectionTest> update) {
        whileOpen(test -> ledger.projects().setTest(projectId, update.apply(test)));
    }

    private void whileOpen(Consumer<ConnectionTest> action) {
        ledger.change(() -> ledger.projects()
                .test(projectId)
                .filter(test -> test.id().equals(id) && test.finishedAt() == null)
                .ifPresent(action));
    }
}
