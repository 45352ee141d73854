package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the nodes that a view draws. A large graph opens around its focus, its failures or its deepest outputs. */
public final class Folding {
    private static final int UNFOLDED_AT_ONCE = 20;

    /** One node's neighbours, and the outputs, may each take this share of the limit: they stand in one column. */
    private static final int COLUMN_SHARE = 5;

    private final Scope scope;
    private final Flow flow;
    private final Health health;
    private final View view;
    private final Set<String> failed;

    /** What the filters let through, and so what can be unfolded. */
    private final Set<String> allowed;

    /** What would be drawn if there were no limit. */
    private final Set<String> wanted;

    private final List<String> anchors;
    private final SortedSet<String> shown = new TreeSet<>();

    private record Step(String id, boolean upstream) {}

    public Folding(Scope scope, Health health, View view) {
        this.scope = scope;
        this.flow = scope.flow();
        this.health = health;
        this.view = view;
        failed = Set.copyOf(health.failed());
        allowed = filter();
        wanted = narrow();
        anchors = anchors();
        if (wanted.size() <= view.limit()) {
            shown.addAll(wanted);
        } else {
            fold();
        }
        view.unfolded().forEach(this::unfold);
    }

    private Set<String> filter() {
        Set<String> ids = view.stale() ? health.affected() : scope.ids().collect(Collectors.toSet());
        List<String> known = scope.connectors();
        for (String name : view.connectors()) {
            if (!known.contains(name)) {
                throw new BadInputException("The lineage has no connector \"%s\".".formatted(name));
            }
        }
        if (!view.connectors().isEmpty()) {
            ids.retainAll(flow.downstream(
                    view.connectors().stream().map(Connectors::id).toList()));
        }
        return ids;
    }

    private Set<String> narrow() {
        String focus = view.focus();
        if (focus == null && view.depth() == null) {
            return allowed;
        }
        if (focus != null && !flow.has(focus)) {
            throw new BadInputException("The lineage has no node \"%s\".".formatted(focus));
        }
        List<String> centre = focus != null
                ? List.of(focus)
                : view.stale() ? health.failed() : outputs().toList();
        Set<String> ids = flow.around(centre, Objects.requireNonNullElse(view.depth(), Flow.ANY_DEPTH));
        ids.retainAll(allowed);
        return ids;
    }

    private Stream<String> outputs() {
        return allowed.stream().filter(id -> scope.role(id) == Role.OUTPUT);
    }

    /** The nodes around which to draw, from the most useful. */
    private List<String> anchors() {
        Comparator<String> byWorth = Comparator.comparing(
                        (String id) -> !flow.children(id).isEmpty())
                .thenComparing(flow::depth)
                .thenComparing(id -> flow.parents(id).size())
                .reversed()
                .thenComparing(Comparator.naturalOrder());
        Set<String> outputs = outputs().filter(wanted::contains).collect(Collectors.toSet());
        Stream<String> rest = (outputs.isEmpty() ? wanted : outputs).stream().sorted(byWorth);
        return Stream.of(Stream.ofNullable(view.focus()), health.failed().stream(), rest)
                .flatMap(ids -> ids)
                .filter(wanted::contains)
                .distinct()
                .limit(columnLimit())
                .toList();
    }

    private int columnLimit() {
        return Math.max(1, view.limit() / COLUMN_SHARE);
    }

    /** Failures are always shown. A further output is shown only with all that it depends on, which reads better. */
    private void fold() {
        List<String> first = view.focus() != null || failed.stream().noneMatch(wanted::contains)
                ? anchors.subList(0, 1)
                : anchors.stream().filter(failed::contains).toList();
        grow(first);
        for (String anchor : anchors) {
            Set<String> more = flow.around(List.of(anchor), Flow.ANY_DEPTH);
            more.retainAll(wanted);
            more.removeAll(shown);
            if (view.focus() == null && shown.size() + more.size() <= view.limit()) {
                shown.addAll(more);
            }
        }
    }

    /** Adds the nearest nodes first, on both sides in turn. */
    private void grow(List<String> starts) {
        shown.addAll(starts);
        Deque<Step> pending = new ArrayDeque<>();
        starts.forEach(id -> pending.addAll(List.of(new Step(id, false), new Step(id, true))));
        Set<Step> seen = new HashSet<>(pending);
        while (!pending.isEmpty() && shown.size() < view.limit()) {
            Step step = pending.pop();
            List<String> next = neighbours(step)
                    .filter(wanted::contains)
                    .limit(Math.min(columnLimit(), view.limit() - shown.size()))
                    .toList();
            shown.addAll(next);
            next.stream()
                    .map(id -> new Step(id, step.upstream()))
                    .filter(seen::add)
                    .forEach(pending::add);
        }
    }

    /** A fold of a node that is not drawn is passed over: the graph may have changed since the link was made. */
    private void unfold(String fold) {
        boolean upstream = fold.startsWith("+");
        if (!upstream && !fold.endsWith("+")) {
            throw new BadInputException("\"%s\" is no fold. Use +ID for parents or ID+ for children.".formatted(fold));
        }
        String id = upstream ? fold.substring(1) : fold.substring(0, fold.length() - 1);
        if (shown.contains(id)) {
            shown.addAll(folded(new Step(id, upstream))
                    .limit(Math.min(UNFOLDED_AT_ONCE, View.MOST_NODES - shown.size()))
                    .toList());
        }
    }

    /** Those that failed or are stale come first. */
    private Stream<String> neighbours(Step step) {
        return (step.upstream() ? flow.parents(step.id()) : flow.children(step.id()))
                .stream()
                        .filter(allowed::contains)
                        .sorted(Comparator.comparing((String id) -> !failed.contains(id))
                                .thenComparing(id -> !health.isStale(id)));
    }

    private Stream<String> folded(Step step) {
        return neighbours(step).filter(id -> !shown.contains(id));
    }

    /** Sorted. */
    public List<String> shown() {
        return List.copyOf(shown);
    }

    /** How many nodes the view would have without its limit. */
    public int total() {
        return (int) Stream.concat(wanted.stream(), shown.stream()).distinct().count();
    }

    /** The node that the reader should see first. */
    public Optional<String> start() {
        return anchors.stream().filter(shown::contains).findFirst();
    }

    public long foldedParents(String id) {
        return folded(new Step(id, true)).count();
    }

    public long foldedChildren(String id) {
        return folded(new Step(id, false)).count();
    }
}
