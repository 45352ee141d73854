package io.jenkins.plugins.dbt.core.process;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** All that one dbt process has reported so far. Confined to the invoking thread. */
public final class Progress {
    private static final int TAIL_CHARS = 1_500;
    private static final int MAX_SAMPLES = 20_000;

    /** The first line of dbt 2.0, whose log names no version unless its console is JSON. */
    private static final Pattern BANNER = Pattern.compile("(?m)^ *dbt-(?:core|fusion) (\\d\\S*)$");

    private final Map<String, NodeResult> nodes = new LinkedHashMap<>();
    private final Map<String, Integer> unfinishedStarts = new HashMap<>();
    private final Set<String> unmatched = new LinkedHashSet<>();
    private List<MemoryProfile.Point> samples = new ArrayList<>();
    private Optional<Event.Began> began = Optional.empty();
    private Optional<String> versionInBanner = Optional.empty();
    private Optional<Integer> selected = Optional.empty();
    private Optional<Event.Failed> failure = Optional.empty();
    private Map<String, String> commits = Map.of();
    private boolean statementsEnded;
    private String consoleTail = "";
    private long peakBytes;
    private boolean refused;
    private Optional<String> complaint = Optional.empty();

    /** Takes in a poll, and returns the nodes that it changed. */
    public List<NodeResult> add(Poll.News news, Duration sinceLaunch) {
        String console = consoleTail + news.console();
        consoleTail = console.substring(Math.max(0, console.length() - TAIL_CHARS));
        peakBytes = Math.max(peakBytes, news.peakBytes());
        if (news.residentBytes() > 0) {
            samples.add(new MemoryProfile.Point(sinceLaunch.toMillis(), news.residentBytes()));
        }
        if (samples.size() > MAX_SAMPLES) {
            samples = new ArrayList<>(memory().points());
        }
        Map<String, NodeResult> changed = new LinkedHashMap<>();
        for (Event event : news.events()) {
            if (event instanceof Event.NodeChanged change) {
                update(change.node()).ifPresent(node -> changed.put(node.id(), node));
            } else if (event instanceof Event.HookFailed hook) {
                failRunningHook(hook).ifPresent(node -> changed.put(node.id(), node));
            } else if (event instanceof Event.Began first) {
                began = Optional.of(first);
            } else if (event instanceof Event.Selected selection) {
                selected = Optional.of(selection.nodes());
            } else if (event instanceof Event.Unmatched criterion) {
                unmatched.add(criterion.criterion());
            } else if (event instanceof Event.Failed failed) {
                failure = Optional.of(failed);
            } else if (event instanceof Event.Complained said) {
                complaint = complaint.or(() -> Optional.of(said.message()));
            } else if (event instanceof Event.StatementsPlanned plan) {
                commits = plan.commits();
                selected = Optional.of(commits.size());
            } else if (event instanceof Event.StatementsEnded) {
                statementsEnded = true;
            } else if (event instanceof Event.PeakMemory peak) {
                peakBytes = Math.max(peakBytes, peak.bytes());
            }
        }
        if (dbtVersion().isEmpty()) {
            versionInBanner = BANNER.matcher(console).results().findFirst().map(banner -> banner.group(1));
        }
        refused |= began.isEmpty() && console.contains(Console.REFUSAL);
        return List.copyOf(changed.values());
    }

    /**
     * The batches of a microbatch model start and finish under the model's id, within its own start and finish. Only
     * the outer pair counts, or a model killed between two batches would pass for built.
     */
    private Optional<NodeResult> update(NodeResult node) {
        boolean starts = node.outcome() == Outcome.RUNNING;
        int open = unfinishedStarts.getOrDefault(node.id(), 0);
        unfinishedStarts.put(node.id(), starts ? open + 1 : Math.max(0, open - 1));
        if (open > (starts ? 0 : 1)) {
            return Optional.empty();
        }
        return Optional.of(nodes.merge(node.id(), node, (earlier, later) -> later.timedLike(earlier)));
    }

    private Optional<NodeResult> failRunningHook(Event.HookFailed hook) {
        return nodes.values().stream()
                .filter(node -> node.outcome() == Outcome.RUNNING
                        && NodeIds.isHook(node.id())
                        && node.id().contains(hook.kind()))
                .findFirst()
                .flatMap(node -> update(node.failedWith(hook.message())));
    }

    /** The nodes once the process has ended. The artifacts have the last word on those that they name. */
    public List<NodeResult> settle(List<NodeResult> fromArtifacts) {
        Map<String, NodeResult> settled = new LinkedHashMap<>(nodes);
        fromArtifacts.stream()
                .filter(node -> !isPlaceholder(node))
                .forEach(node -> settled.merge(node.id(), node, (earlier, later) -> later.timedLike(earlier)));
        return settled.values().stream()
                .map(NodeResult::abandoned)
                .map(this::explained)
                .toList();
    }

    /** When dbt 2.0 fails as a whole, as on a hook or a stop, it writes this for every node, built or not. */
    private boolean isPlaceholder(NodeResult node) {
        NodeResult logged = nodes.get(node.id());
        return began.isPresent()
                && "Compilation Error".equals(node.message())
                && (logged == null || logged.outcome() != Outcome.ERROR);
    }

    /** dbt 2.0 says why a hook failed only in an error of its own. */
    private NodeResult explained(NodeResult node) {
        return NodeIds.isHook(node.id()) && node.outcome() == Outcome.ERROR && node.message() == null
                ? complaint.map(node::failedWith).orElse(node)
                : node;
    }

    /** Hooks count as they appear, since dbt's own total leaves them out. */
    @CheckForNull
    public Integer totalNodes() {
        long hooks = nodes.keySet().stream().filter(NodeIds::isHook).count();
        return selected.map(count -> count + (int) hooks).orElse(null);
    }

    @CheckForNull
    public Long peakBytes() {
        return peakBytes == 0 ? null : peakBytes;
    }

    public MemoryProfile memory() {
        return MemoryProfile.of(samples);
    }

    public Optional<Event.Began> began() {
        return began;
    }

    public Optional<String> dbtVersion() {
        return began.map(Event.Began::dbtVersion).or(() -> versionInBanner);
    }

    /** Whether this is dbt 2.0, which has done nothing but refuse {@link Console#OFF}. */
    public boolean isRefused() {
        return refused;
    }

    /** The error that belongs to no node. With dbt 2.0 that is the first, unless a node failed. */
    public Optional<String> failure() {
        boolean ofNode = nodes.values().stream().anyMatch(node -> node.outcome() == Outcome.ERROR);
        return failure.map(Event.Failed::message).or(() -> complaint.filter(any -> !ofNode));
    }

    public Optional<Event.Failed> failed() {
        return failure;
    }

    /** As they were last reported, so some may be running. */
    public List<NodeResult> nodes() {
        return List.copyOf(nodes.values());
    }

    /** As in {@link Event.StatementsPlanned}. */
    public Map<String, String> commits() {
        return commits;
    }

    public boolean haveStatementsEnded() {
        return statementsEnded;
    }

    public List<String> unmatched() {
        return List.copyOf(unmatched);
    }

    public String consoleTail() {
        return consoleTail.strip();
    }
}
