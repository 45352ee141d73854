package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    /** A column of a folded graph should hold no more than this share of the limit. */
    private static final int COLUMN_SHARE = 6;

    private static final int MOST_ANCHORS = 100;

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
                throw new BadInputException(Texts.text("lineage.noConnector", name));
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
            throw new BadInputException(Texts.text("lineage.noNode", focus));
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

    /** The nodes around which to draw, from the most useful: an output that is read, then one that is far downstream. */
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
                .limit(MOST_ANCHORS)
                .toList();
    }

    private int columnLimit() {
        return Math.max(1, view.limit() / COLUMN_SHARE);
    }

    /** An output reads best with all that it depends on, so those that fit whole are preferred to one that does not. */
    private void fold() {
        List<String> failures =
                anchors.stream().filter(failed::contains).limit(columnLimit()).toList();
        if (view.focus() != null) {
            grow(anchors.subList(0, 1));
        } else if (!failures.isEmpty()) {
            grow(failures);
        } else {
            anchors.forEach(this::addIfItFits);
            if (shown.size() < columnLimit()) {
                grow(anchors.subList(0, 1));
            }
        }
    }

    private void addIfItFits(String anchor) {
        Set<String> all = flow.around(List.of(anchor), Flow.ANY_DEPTH);
        all.retainAll(wanted);
        all.addAll(shown);
        Map<Integer, Long> columns = all.stream().collect(Collectors.groupingBy(flow::depth, Collectors.counting()));
        if (all.size() <= view.limit() && Collections.max(columns.values()) <= columnLimit()) {
            shown.addAll(all);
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
            throw new BadInputException(Texts.text("lineage.notAFold", fold));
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
