package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.process.Event;
import io.jenkins.plugins.dbt.core.process.Progress;
import io.jenkins.plugins.dbt.core.process.SqlEvents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says what became of the statements of a {@link SqlTask}, once its dbt process has ended. */
final class SqlOutcome {
    /** The lines with which dbt says where in the generated project an error arose. */
    private static final Pattern FRAME = Pattern.compile(
            "^\\h*(\\w+ Error( in (model|macro) \\w+ \\(.*\\))?|> (in|called by) (model|macro) .*)\\h*$\\R?",
            Pattern.MULTILINE);

    private SqlOutcome() {}

    /** @param stopped whether a stop was asked for, which makes the warehouse's error no fault of the statement */
    static InvocationResult of(DbtProcess.Exit exit, boolean stopped, String executable) {
        Progress progress = exit.progress();
        Optional<Event.Failed> failure = progress.failed()
                .filter(any -> !stopped)
                .map(failed -> new Event.Failed(
                        FRAME.matcher(failed.message())
                                .replaceAll("")
                                .stripIndent()
                                .strip(),
                        failed.at()));
        Map<String, NodeResult> reported = new LinkedHashMap<>();
        for (NodeResult node : progress.nodes()) {
            if (node.id().startsWith(SqlEvents.ID_PREFIX)) {
                boolean running = node.outcome() == Outcome.RUNNING;
                reported.put(
                        node.id(), running && failure.isPresent() ? failed(node, failure.get()) : node.abandoned());
            }
        }
        List<NodeResult> nodes =
                progress.commits().isEmpty() ? List.copyOf(reported.values()) : settle(progress.commits(), reported);
        Optional<String> error = Verdict.ofNodes(nodes)
                .or(() -> failure.map(Event.Failed::message))
                .or(() -> Optional.of(SqlTask.NEEDS_VERSION_1).filter(progress.consoleTail()::contains))
                .or(() -> Verdict.ofProcess(exit, nodes, executable))
                .or(() -> Optional.of(Texts.text("invocation.sql.notRun") + "\n" + progress.consoleTail())
                        .filter(any -> !progress.haveStatementsEnded()));
        return new InvocationResult(
                error.isPresent() ? Status.FAILED : Status.SUCCESS,
                exit.code(),
                error.orElse(null),
                nodes,
                true,
                progress.dbtVersion().orElse(null),
                progress.peakBytes(),
                progress.memory(),
                null,
                null,
                List.of());
    }

    private static List<NodeResult> settle(Map<String, String> commits, Map<String, NodeResult> reported) {
        List<NodeResult> nodes = new ArrayList<>();
        commits.forEach((id, commitId) -> {
            NodeResult node = reported.get(id);
            NodeResult commit = reported.get(commitId);
            if (node == null) {
                nodes.add(skipped(id, null));
            } else if (node.outcome() == Outcome.OK && (commit == null || commit.outcome() == Outcome.ERROR)) {
                nodes.add(skipped(id, Texts.text("invocation.sql.notCommitted")));
            } else {
                nodes.add(node);
            }
        });
        return nodes;
    }

    private static NodeResult skipped(String id, @CheckForNull String message) {
        return new NodeResult(id, "skipped", null, null, null, null, null, message, null);
    }

    private static NodeResult failed(NodeResult node, Event.Failed failure) {
        Instant start = node.startedAt();
        Instant end = failure.at();
        Long ms = start == null || end == null
                ? null
                : Long.valueOf(Math.max(0, Duration.between(start, end).toMillis()));
        return new NodeResult(
                node.id(), "error", start, ms, null, null, node.thread(), failure.message(), node.compiledSql());
    }
}
