package io.jenkins.plugins.dbt.core.alert;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.lineage.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The first nodes that an alert is about, and the first exposures that depend on any of them. Stored as JSON. */
public record Impact(List<Node> nodes, int moreNodes, List<Exposure> exposures, int moreExposures) {
    public static final Impact NONE = new Impact(List.of(), 0, List.of(), 0);

    // With these, a card stays below the 28 KB that Teams takes, in any script.
    private static final int MOST_NODES = 8;
    private static final int MOST_EXPOSURES = 8;
    private static final int MOST_NAME_CHARS = 120;
    private static final int MOST_OWNER_CHARS = 60;
    private static final int MOST_WORD_CHARS = 20;
    private static final int MOST_MESSAGE_CHARS = 480;

    /** @param status dbt's own word */
    public record Node(
            String name,
            String type,
            String status,
            @CheckForNull String message,
            @CheckForNull String owner) {

        /** Like {@code orders (model, error), owned by Finance}. */
        String heading() {
            return name + " " + facts();
        }

        String facts() {
            return owner == null
                    ? Texts.text("alert.node", type, status)
                    : Texts.text("alert.ownedNode", type, status, owner);
        }
    }

    public record Exposure(String name, @CheckForNull String owner) {}

    public Impact {
        nodes = List.copyOf(nodes);
        exposures = List.copyOf(exposures);
    }

    /**
     * @param flow null when no manifest could be read, so that owners and exposures are unknown
     * @param unbuilt further nodes whose exposures are affected
     */
    public static Impact of(List<NodeResult> results, @CheckForNull Flow flow, List<String> unbuilt) {
        List<Node> nodes = results.stream()
                .limit(MOST_NODES)
                .map(result -> node(result, flow))
                .toList();
        List<Exposure> exposures = flow == null
                ? List.of()
                : exposures(flow, Stream.concat(results.stream().map(NodeResult::id), unbuilt.stream()));
        List<Exposure> named = exposures.stream().limit(MOST_EXPOSURES).toList();
        return new Impact(nodes, results.size() - nodes.size(), named, exposures.size() - named.size());
    }

    private static Node node(NodeResult result, @CheckForNull Flow flow) {
        return new Node(
                SafeText.line(result.name(), MOST_NAME_CHARS),
                SafeText.line(result.type(), MOST_WORD_CHARS),
                SafeText.line(result.status(), MOST_WORD_CHARS),
                Optional.ofNullable(result.message())
                        .map(message -> SafeText.cut(message, MOST_MESSAGE_CHARS))
                        .filter(message -> !message.isEmpty())
                        .orElse(null),
                flow == null ? null : owner(flow, result.id()));
    }

    /** A test has the owner of what it tests. */
    @CheckForNull
    private static String owner(Flow flow, String id) {
        return flow.bearers(id).stream()
                .map(bearer -> flow.node(bearer).about().owner())
                .filter(Objects::nonNull)
                .map(owner -> SafeText.line(owner, MOST_OWNER_CHARS))
                .findFirst()
                .orElse(null);
    }

    private static List<Exposure> exposures(Flow flow, Stream<String> ids) {
        return flow.downstream(ids.flatMap(id -> flow.bearers(id).stream()).toList()).stream()
                .filter(id -> NodeIds.type(id).equals("exposure"))
                .sorted()
                .map(id -> new Exposure(SafeText.line(NodeIds.name(id), MOST_NAME_CHARS), owner(flow, id)))
                .toList();
    }

    /** The lines that follow the nodes. */
    List<String> footnotes() {
        List<String> lines = new ArrayList<>();
        if (moreNodes > 0) {
            lines.add(moreNodes == 1 ? Texts.text("alert.oneMoreNode") : Texts.text("alert.moreNodes", moreNodes));
        }
        if (!exposures.isEmpty()) {
            String names = exposures.stream()
                    .map(it -> it.name() + (it.owner() == null ? "" : " (" + it.owner() + ")"))
                    .collect(Collectors.joining(", "));
            lines.add(
                    moreExposures == 0
                            ? Texts.text("alert.exposures", names)
                            : Texts.text("alert.exposuresAndMore", names, moreExposures));
        }
        return lines;
    }
}
