package io.jenkins.plugins.dbt.step;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.service.RunAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What came of a step.
 *
 * @param last the result of its last command
 * @param nodes of all its commands that build something
 */
record Report(long runId, InvocationResult last, List<NodeResult> nodes) {
    boolean is(InvocationResult.Status status) {
        return last.status() == status;
    }

    int warnings() {
        return Totals.of(nodes).warning();
    }

    /** Of JDK types alone, which a Pipeline can save and its sandbox can read. */
    Map<String, Object> toMap() {
        Totals totals = Totals.of(nodes);
        Map<String, Object> counts = new LinkedHashMap<>();
        counts.put("ok", totals.ok());
        counts.put("warning", totals.warning());
        counts.put("error", totals.error());
        counts.put("skipped", totals.skipped());
        counts.put("unknown", totals.unknown());

        Map<String, Object> map = new LinkedHashMap<>();
        map.put("status", last.status().name().toLowerCase(Locale.ROOT));
        map.put("error", last.error());
        map.put("counts", counts);
        map.put("rowsAffected", totals.rowsAffected());
        map.put("peakMemoryBytes", last.peakMemoryBytes());
        map.put("failedNodes", new ArrayList<>(failedNodes()));
        map.put("runId", runId);
        map.put("url", RunAction.urlOf(runId));
        return map;
    }

    List<String> failedNodes() {
        return nodes.stream()
                .filter(node -> node.outcome() == Outcome.ERROR)
                .map(NodeResult::id)
                .toList();
    }
}
