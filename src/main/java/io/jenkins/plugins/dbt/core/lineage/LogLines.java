package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Knows the lines of dbt's output that report on one node. dbt never prints a node's id. */
public final class LogLines implements Predicate<String> {
    /** {@code 3 of 20 OK created ...}, and {@code Succeeded [ 0.1s] ...} in dbt 2.0. */
    private static final String PROGRESS = "(?:\\b\\d+ of \\d+ |\\[ *[\\d.-]+s?\\] )";

    private final Pattern pattern;
    private final String label;
    private final String name;

    /** @param node empty for a test, and where the run left no graph */
    public LogLines(String id, Optional<Graph.Node> node) {
        String type = NodeIds.type(id);
        String whole = NodeIds.name(id);
        List<String> parts = List.of(whole.split("\\."));
        String unitTest = String.join("::", parts.subList(0, Math.min(2, parts.size())));
        label = switch (type) {
            case "source", "test" -> whole;
            case "unit_test" -> unitTest;
            default ->
                node.map(Graph.Node::relation)
                        .map(relation -> relation.replaceFirst("^.*\\.([^.]+\\.[^.]+)$", "$1"))
                        .orElse("." + whole.replace('.', '_'));
        };
        name = parts.get(type.endsWith("test") || type.equals("source") ? Math.min(1, parts.size() - 1) : 0);
        String start = label.startsWith(".") ? "" : NodeIds.isTest(id) || type.equals("source") ? " " : "[ .]";
        String progress = PROGRESS + ".*" + start + Pattern.quote(label) + "(?: |\\.\\.|$)";
        String file = node.map(it -> it.about().file()).map(Pattern::quote).orElse("");
        String summary =
                "(?:Error|Failure|Warning) in " + Pattern.quote(type) + " " + Pattern.quote(name) + " \\(" + file;
        pattern = Pattern.compile(progress + "|" + summary);
    }

    /** Whether the line reports the node's start, its end, or why it failed. */
    @Override
    public boolean test(String line) {
        return (line.contains(label) || line.contains(name))
                && pattern.matcher(line).find();
    }
}
