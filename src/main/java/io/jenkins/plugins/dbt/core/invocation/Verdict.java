package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.process.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Says why an invocation failed, if it did. dbt's exit code alone names no cause, and is 0 for a mistyped selector. */
final class Verdict {
    private static final int NAMED_NODES = 3;
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;
    private static final int SIGNALLED = 128;
    private static final int KILLED = SIGNALLED + 9;

    /** Methods that compare with an earlier state, and rightly match nothing when nothing has changed. */
    private static final Set<String> COMPARING = Set.of("state", "source_status", "result");

    private static final Pattern METHOD = Pattern.compile("(?:^|[ ,])@?\\d*\\+?(\\w+):");

    /** From dbt 1.12 a criterion may be a named selector. Only the manifest says whether that compares. */
    private static final Pattern NAMED_SELECTOR = Pattern.compile("\\bselector:([^ ,+]+)");

    private static final Pattern NO_EVENT_TIMES = Pattern.compile("No such option\\W+event-time-(start|end)\\b");

    /** Early builds of dbt 2.0 only warn of a command that they lack, and exit with 0. */
    private static final Pattern NO_SUCH_COMMAND =
            Pattern.compile("\\(dbt\\d+\\)]: (Unhandled command: .*|`dbt [a-z ]+` is not supported.*)");

    private Verdict() {}

    /** Judges how the process ended and what it said of its nodes. */
    static Optional<String> ofProcess(DbtProcess.Exit exit, List<NodeResult> nodes, String executable) {
        Progress progress = exit.progress();
        String output = progress.consoleTail().isEmpty() ? "" : "\n" + progress.consoleTail();
        if (exit.abandoned()) {
            return Optional.of("dbt was stopped because the agent had lost contact with Jenkins.");
        } else if (exit.code() == KILLED) {
            return Optional.of((exit.outOfMemory() ? "dbt ran out of memory" : "dbt was killed, possibly out of memory")
                    + " (exit code 137). Give the agent more memory, or use fewer threads.");
        } else if (exit.code() > SIGNALLED) {
            return Optional.of("dbt was ended by signal " + (exit.code() - SIGNALLED) + ", which Jenkins did not send."
                    + " Its queries may still be running.");
        } else if ((exit.code() == NOT_FOUND || exit.code() == CANNOT_EXECUTE)
                && progress.began().isEmpty()) {
            return Optional.of("dbt was not found, or could not be started, as " + executable
                    + ". Put dbt on the agent's PATH, or choose a dbt installation." + output);
        } else if (progress.began().isEmpty() && NO_EVENT_TIMES.matcher(output).find()) {
            return Optional.of("This dbt takes no event times, which came with dbt 1.9. Turn event times off, or use a"
                    + " newer dbt.");
        }
        boolean unfinished = nodes.stream().anyMatch(node -> node.status().equals(NodeResult.INTERRUPTED));
        return progress.failure()
                .or(() -> ofNodes(nodes))
                .or(() -> when(exit.code() != 0, "dbt ended with exit code " + exit.code() + "." + output))
                .or(() -> when(unfinished, "dbt ended before its nodes had finished." + output))
                .or(() -> NO_SUCH_COMMAND
                        .matcher(output)
                        .results()
                        .findFirst()
                        .map(warning -> "This dbt lacks the command, and did nothing. Use another version. It says: "
                                + warning.group(1)));
    }

    /** On a full disk dbt often cannot even write why it failed. */
    static String onFullDisk(String error) {
        return "The agent's disk is full. Make room, and retry the run.\n" + error;
    }

    /** Names the first few nodes that failed. */
    static Optional<String> ofNodes(List<NodeResult> nodes) {
        List<NodeResult> failed =
                nodes.stream().filter(node -> node.outcome() == Outcome.ERROR).toList();
        List<String> lines = new ArrayList<>();
        failed.stream().limit(NAMED_NODES).map(Verdict::describe).forEach(lines::add);
        if (failed.size() > NAMED_NODES) {
            lines.add((failed.size() - NAMED_NODES) + " more failed.");
        }
        return when(!failed.isEmpty(), String.join("\n", lines));
    }

    /** A criterion that matches no node of any type is a mistake, even beside others that match. */
    static Optional<String> ofCriteria(DbtCommand command, Progress progress) {
        List<String> excluded =
                List.of(String.join(" ", command.values(Flags.EXCLUDE)).split(" "));
        List<String> mistyped = progress.unmatched().stream()
                .filter(criterion -> !excluded.contains(criterion) && !compares(criterion))
                .filter(criterion -> !NAMED_SELECTOR.matcher(criterion).find())
                .toList();
        return when(!mistyped.isEmpty(), matchesNothing(String.join(" ", mistyped), "node"));
    }

    /**
     * Judges a command that ran no node. A selection of models need not hold a seed, a snapshot, a source or a test, so
     * that one selection can serve all of a job's commands.
     */
    static Optional<String> ofEmptySelection(DbtCommand command, Map<String, List<String>> selectors) {
        Subcommand subcommand = command.subcommand();
        boolean needsNodes = subcommand.isOneOf(Subcommand.BUILD, Subcommand.RUN);
        String wanted = "node for dbt " + command.name();
        Optional<String> selector = command.value(Flags.SELECTOR);
        if (selector.isPresent()) {
            // dbt gives no warning for a mistyped criterion inside a named selector.
            boolean compares = compares(selector.get(), selectors);
            return when(
                    !compares && (needsNodes || subcommand == Subcommand.TEST), matchesNothing(selector.get(), wanted));
        }
        String select = String.join(" ", command.values(Flags.SELECT));
        String exclude = String.join(" ", command.values(Flags.EXCLUDE));
        String criteria = select + " " + exclude;
        boolean compares = compares(criteria)
                || NAMED_SELECTOR.matcher(criteria).results().anyMatch(named -> compares(named.group(1), selectors));
        return when(
                needsNodes && !select.isEmpty() && !compares,
                matchesNothing(exclude.isEmpty() ? select : select + " without " + exclude, wanted));
    }

    /** Judges a retry for which no node was left. */
    static Optional<String> ofEmptyRetry(List<String> hooks, Set<String> alreadyDone) {
        return hooks.stream()
                .filter(hook -> !alreadyDone.contains(hook))
                .findFirst()
                .map(hook -> "Every node is done, but the hook " + NodeIds.name(hook) + " has not succeeded, and dbt"
                        + " runs hooks only together with nodes. Run the whole command again.");
    }

    private static String describe(NodeResult node) {
        String type = NodeIds.isHook(node.id()) ? "hook" : node.type().replace('_', ' ');
        String message = node.message();
        return "The " + type + " " + node.name() + " failed" + (message == null ? "." : ": " + message);
    }

    private static boolean compares(String criteria) {
        return METHOD.matcher(criteria).results().anyMatch(method -> COMPARING.contains(method.group(1)));
    }

    private static boolean compares(String selector, Map<String, List<String>> selectors) {
        return selectors.getOrDefault(selector, List.of()).stream().anyMatch(COMPARING::contains);
    }

    private static String matchesNothing(String selection, String wanted) {
        return "The selector " + selection + " matches no " + wanted + ". Check it with dbt ls.";
    }

    private static Optional<String> when(boolean failed, String cause) {
        return failed ? Optional.of(cause) : Optional.empty();
    }
}
