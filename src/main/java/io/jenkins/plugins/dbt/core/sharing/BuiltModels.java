package io.jenkins.plugins.dbt.core.sharing;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.command.Intent;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** For each model of one project, the last attempt to build it, if that succeeded. Any thread may call. */
final class BuiltModels {
    /**
     * An invocation whose models another job may take as they are.
     *
     * @param recipe a digest of all that decides what a model comes out as, other than its parents
     * @param window null if the project cannot tell where it starts, so that only the slot in the recipe counts
     * @param hooks the hooks that ran with it
     */
    record Batch(
            long runId,
            long jobId,
            String recipe,
            @CheckForNull Window window,
            @CheckForNull String agent,
            Set<String> hooks) {}

    /** @param inputs the built nodes that the model reads, directly or through ephemeral models */
    private record Built(Batch batch, long order, Set<String> inputs) {}

    private final Map<String, Built> last = new HashMap<>();
    private long batches;

    synchronized void forget(Collection<String> ids) {
        ids.forEach(last::remove);
    }

    synchronized void forgetAll() {
        last.clear();
    }

    synchronized void add(Batch batch, Collection<String> ids, Graph graph) {
        Map<String, Graph.Node> nodes =
                graph.nodes().stream().collect(Collectors.toMap(Graph.Node::id, Function.identity()));
        long order = ++batches;
        ids.stream().filter(nodes::containsKey).forEach(id -> last.put(id, new Built(batch, order, inputs(id, nodes))));
    }

    private static Set<String> inputs(String id, Map<String, Graph.Node> nodes) {
        Set<String> inputs = new HashSet<>();
        Set<String> seen = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(nodes.get(id).parents());
        while (!open.isEmpty()) {
            Graph.Node parent = nodes.get(open.pop());
            if (!parent.isEphemeral()) {
                inputs.add(parent.id());
            } else if (seen.add(parent.id())) {
                open.addAll(parent.parents());
            }
        }
        inputs.removeIf(input -> !Intent.BUILT_TYPES.contains(NodeIds.type(input)));
        return inputs;
    }

    /** The models of the fitting batches whose inputs are all among them too, and were built no later. */
    synchronized Map<String, Batch> reusable(Predicate<Batch> fits) {
        Map<String, Built> found = new HashMap<>(last);
        found.values().removeIf(built -> !fits.test(built.batch()));
        boolean shrunk;
        do {
            shrunk = found.values().removeIf(built -> !standsOn(built, found));
        } while (shrunk);
        return found.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().batch()));
    }

    private static boolean standsOn(Built built, Map<String, Built> others) {
        return built.inputs().stream()
                .map(others::get)
                .allMatch(input -> input != null && input.order() <= built.order());
    }
}
