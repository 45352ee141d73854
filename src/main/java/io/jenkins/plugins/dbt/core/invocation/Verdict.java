package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.Texts;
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
            return Optional.of(Texts.text("invocation.exit.abandoned"));
        } else if (exit.code() == KILLED) {
            return Optional.of(
                    exit.outOfMemory()
                            ? Texts.text("invocation.exit.outOfMemory")
                            : Texts.text("invocation.exit.killed"));
        } else if (exit.code() > SIGNALLED) {
            return Optional.of(Texts.text("invocation.exit.signal", exit.code() - SIGNALLED));
        } else if ((exit.code() == NOT_FOUND || exit.code() == CANNOT_EXECUTE)
                && progress.began().isEmpty()) {
            return Optional.of(Texts.text("invocation.exit.notFound", executable) + output);
        } else if (progress.began().isEmpty() && NO_EVENT_TIMES.matcher(output).find()) {
            return Optional.of(Texts.text("invocation.exit.noEventTimes"));
        }
        boolean unfinished = nodes.stream().anyMatch(node -> node.status().equals(NodeResult.INTERRUPTED));
        return progress.failure()
                .or(() -> ofNodes(nodes))
                .or(() -> when(exit.code() != 0, Texts.text("invocation.exit.code", exit.code()) + output))
                .or(() -> when(unfinished, Texts.text("invocation.exit.unfinished") + output))
                .or(() -> NO_SUCH_COMMAND
                        .matcher(output)
                        .results()
                        .findFirst()
                        .map(warning -> Texts.text("invocation.exit.noSuchCommand", warning.group(1))));
    }

    /** On a full disk dbt often cannot even write why it failed. */
    static String onFullDisk(String error) {
        return Texts.text("invocation.exit.diskFull") + "\n" + error;
    }

    /** Names the first few nodes that failed. */
    static Optional<String> ofNodes(List<NodeResult> nodes) {
        List<NodeResult> failed =
                nodes.stream().filter(node -> node.outcome() == Outcome.ERROR).toList();
        List<String> lines = new ArrayList<>();
        failed.stream().limit(NAMED_NODES).map(Verdict::describe).forEach(lines::add);
        if (failed.size() > NAMED_NODES) {
            lines.add(Texts.text("invocation.moreFailed", failed.size() - NAMED_NODES));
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
        return when(!mistyped.isEmpty(), Texts.text("invocation.selection.noNode", String.join(" ", mistyped)));
    }

    /**
     * Judges a command that ran no node. A selection of models need not hold a seed, a snapshot, a source or a test, so
     * that one selection can serve all of a job's commands.
     */
    static Optional<String> ofEmptySelection(DbtCommand command, Map<String, List<String>> selectors) {
        Subcommand subcommand = command.subcommand();
        boolean needsNodes = subcommand.isOneOf(Subcommand.BUILD, Subcommand.RUN);
        Optional<String> selector = command.value(Flags.SELECTOR);
        if (selector.isPresent()) {
            // dbt gives no warning for a mistyped criterion inside a named selector.
            boolean compares = compares(selector.get(), selectors);
            return when(
                    !compares && (needsNodes || subcommand == Subcommand.TEST),
                    Texts.text("invocation.selection.empty", selector.get(), command.name()));
        }
        String select = String.join(" ", command.values(Flags.SELECT));
        String exclude = String.join(" ", command.values(Flags.EXCLUDE));
        String criteria = select + " " + exclude;
        boolean compares = compares(criteria)
                || NAMED_SELECTOR.matcher(criteria).results().anyMatch(named -> compares(named.group(1), selectors));
        return when(
                needsNodes && !select.isEmpty() && !compares,
                exclude.isEmpty()
                        ? Texts.text("invocation.selection.empty", select, command.name())
                        : Texts.text("invocation.selection.emptyWithout", select, command.name(), exclude));
    }

    /** Judges a retry for which no node was left. */
    static Optional<String> ofEmptyRetry(List<String> hooks, Set<String> alreadyDone) {
        return hooks.stream()
                .filter(hook -> !alreadyDone.contains(hook))
                .findFirst()
                .map(hook -> Texts.text("invocation.retry.onlyHookLeft", NodeIds.name(hook)));
    }

    private static String describe(NodeResult node) {
        String message = node.message();
        if (NodeIds.isHook(node.id())) {
            return message == null
                    ? Texts.text("invocation.hook.failed", node.name())
                    : Texts.text("invocation.hook.failedWith", node.name(), message);
        }
        String type = node.type().replace('_', ' ');
        return message == null
                ? Texts.text("invocation.node.failed", type, node.name())
                : Texts.text("invocation.node.failedWith", type, node.name(), message);
    }

    private static boolean compares(String criteria) {
        return METHOD.matcher(criteria).results().anyMatch(method -> COMPARING.contains(method.group(1)));
    }

    private static boolean compares(String selector, Map<String, List<String>> selectors) {
        return selectors.getOrDefault(selector, List.of()).stream().anyMatch(COMPARING::contains);
    }

    private static Optional<String> when(boolean failed, String cause) {
        return failed ? Optional.of(cause) : Optional.empty();
    }
}
