package io.jenkins.plugins.dbt.core.alert;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One message, small enough for every channel. The outbox stores this as JSON, so the components keep their names.
 *
 * @param id the same at each attempt, so that a receiver can drop a repetition
 * @param summary what happened, in a sentence or two
 * @param url of the run's page, or else of the job's runs; null unless Jenkins knows its own address
 */
public record Alert(
        String id,
        Kind kind,
        String job,
        @CheckForNull Long run,
        @CheckForNull Instant slot,
        String summary,
        Impact impact,
        @CheckForNull String url) {

    private static final int MOST_SUMMARY_CHARS = 800;
    private static final int MOST_JOB_CHARS = 200;

    public enum Kind implements Worded {
        FAILED,
        INTERRUPTED,
        OVERDUE,
        POLL_FAILED,
        POLL_RECOVERED,
        RECOVERED,
        WARNING,
        STALE,
        STOPPED,
        TEST;

        /** Whether a successful run is the recovery from it. */
        public boolean isTrouble() {
            return this == FAILED || this == INTERRUPTED || this == OVERDUE;
        }
    }

    public Alert {
        summary = SafeText.cut(summary, MOST_SUMMARY_CHARS);
    }

    /** What the Test button sends. */
    public static Alert test(String place, String person, @CheckForNull String url) {
        String summary = Texts.text("alert.testSummary", person);
        return new Alert(UUID.randomUUID().toString(), Kind.TEST, place, null, null, summary, Impact.NONE, url);
    }

    /** About Jenkins as a whole, while its ledger cannot be used. */
    public static Alert stopped(String summary, @CheckForNull String url) {
        return new Alert(UUID.randomUUID().toString(), Kind.STOPPED, "Jenkins", null, null, summary, Impact.NONE, url);
    }

    /** One line. */
    public String title() {
        String name = SafeText.line(job, MOST_JOB_CHARS);
        return switch (kind) {
            case FAILED -> Texts.text("alert.title.failed", name);
            case INTERRUPTED -> Texts.text("alert.title.interrupted", name);
            case OVERDUE -> Texts.text("alert.title.overdue", name);
            case POLL_FAILED -> Texts.text("alert.title.pollFailed", name);
            case POLL_RECOVERED -> Texts.text("alert.title.pollRecovered", name);
            case RECOVERED -> Texts.text("alert.title.recovered", name);
            case WARNING -> Texts.text("alert.title.warning", name);
            case STALE -> Texts.text("alert.title.stale", name);
            case STOPPED -> Texts.text("alert.title.stopped", name);
            case TEST -> Texts.text("alert.title.test", name);
        };
    }

    /** Like {@code Slot 2027-01-02T03:00:00Z, run #12}; empty for a test. */
    String whereabouts() {
        if (slot == null) {
            return run == null ? "" : Texts.text("alert.run", run);
        }
        return run == null ? Texts.text("alert.slot", slot) : Texts.text("alert.slotAndRun", slot, run);
    }

    String linkText() {
        return run == null ? Texts.text("alert.openJenkins") : Texts.text("alert.openRun", run);
    }

    /** All of it as plain text. */
    public String text() {
        Stream<String> nodes = impact.nodes().stream()
                .map(node -> node.heading() + (node.message() == null ? "" : "\n" + node.message()));
        return Stream.of(
                        Stream.of((title() + "\n" + whereabouts()).strip(), summary),
                        nodes,
                        impact.footnotes().stream(),
                        Stream.ofNullable(url))
                .flatMap(Function.identity())
                .filter(paragraph -> !paragraph.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }
}
