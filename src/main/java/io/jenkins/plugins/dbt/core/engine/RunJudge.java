package io.jenkins.plugins.dbt.core.engine;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.Alert;
import io.jenkins.plugins.dbt.core.alert.AlertHost;
import io.jenkins.plugins.dbt.core.alert.AlertPolicy;
import io.jenkins.plugins.dbt.core.alert.Audience;
import io.jenkins.plugins.dbt.core.alert.Impact;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.ledger.AlertTable;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocations;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what is said about each finished run. One thread at a time may call. */
final class RunJudge {
    private static final int BATCH = 500;
    private static final Duration AFTER_FAULT = Duration.ofSeconds(10);

    /** Counts, times and the ids of queries, by which one failure differs from the same one an hour later. */
    private static final Pattern DETAIL = Pattern.compile("(?<![\\w-])(?=[\\w-]*\\d)[\\w-]+");

    private final Engine engine;
    private final Ledger ledger;
    private final AlertHost host;
    private final Announcer announcer;
    private final AutomaticRetry retry;
    private final Troubles troubles;

    RunJudge(Engine engine, AlertHost host, Announcer announcer) {
        this.engine = engine;
        this.host = host;
        this.announcer = announcer;
        ledger = engine.ledger();
        retry = new AutomaticRetry(engine);
        troubles = new Troubles(ledger);
    }

    void judgeDue() {
        List<Long> judged = new ArrayList<>();
        for (AlertTable.Unjudged due : ledger.alerts().dueRuns(engine.clock().instant(), BATCH)) {
            engine.alerts().runLogged(() -> {
                try {
                    ledger.find()
                            .run(due.runId())
                            .filter(run -> judge(run, due))
                            .ifPresent(run -> judged.add(run.id()));
                } catch (RuntimeException e) {
                    putOff(due.runId());
                    throw e;
                }
            });
        }
        // Most runs call for nothing, and share this one write. The others were marked with what they caused.
        if (!judged.isEmpty()) {
            ledger.alerts().setJudged(judged);
        }
    }

    private void putOff(long runId) {
        ledger.alerts().putOff(runId, engine.clock().instant().plus(AFTER_FAULT));
    }

    /** Says whether the run is done with. */
    private boolean judge(Run run, AlertTable.Unjudged due) {
        JobEntry job = ledger.jobs().get(run.jobId());
        if (job.deleted()) {
            return true;
        }
        Optional<Audience> found = host.audience(job);
        if (found.isEmpty()) {
            putOff(run.id());
            return false;
        }
        Audience audience = found.get();
        boolean failed = run.status() != RunStatus.SUCCESS;
        if (!due.seen() && (failed || run.warnings() > 0)) {
            tellWarnings(job, run, audience);
        }
        if (!failed) {
            tellRecovery(job, run, audience);
            return true;
        }
        AutomaticRetry.Verdict verdict =
                due.mayRetry() ? retry.consider(run, audience.policy()) : AutomaticRetry.Verdict.TELL;
        if (verdict == AutomaticRetry.Verdict.TELL && !audience.recipients().isEmpty()) {
            tellFailure(job, run, audience);
        }
        return verdict != AutomaticRetry.Verdict.WAIT;
    }

    private void tellWarnings(JobEntry job, Run run, Audience audience) {
        AlertPolicy policy = audience.policy();
        Invocations invocations = ledger.invocations().of(run.id());
        Map<Alert.Kind, List<NodeResult>> byKind =
                nodes(invocations, node -> node.outcome() == Outcome.WARNING).stream()
                        .filter(node -> isSource(node) ? policy.staleSources() : policy.warnings())
                        .collect(Collectors.groupingBy(node -> isSource(node) ? Alert.Kind.STALE : Alert.Kind.WARNING));
        Map<String, Alert> bySubject = new TreeMap<>();
        byKind.forEach((kind, nodes) -> {
            Impact impact = announcer.impact(invocations, nodes);
            String summary =
                    kind == Alert.Kind.STALE ? Texts.text("engine.alert.staleSources") : warnedAbout(nodes.size());
            bySubject.put(
                    subject(kind, nodes.stream().map(NodeResult::id)),
                    announcer.word(kind, job, run.id(), run.slot(), summary, impact));
        });
        ledger.change(() -> {
            bySubject.forEach((subject, alert) -> announcer.tell(job, audience, alert, subject));
            ledger.alerts().setSeen(run.id());
        });
    }

    private static String warnedAbout(int nodes) {
        return nodes == 1 ? Texts.text("engine.alert.nodeWarned") : Texts.text("engine.alert.nodesWarned", nodes);
    }

    private static boolean isSource(NodeResult node) {
        return node.type().equals("source");
    }

    private void tellRecovery(JobEntry job, Run run, Audience audience) {
        if (troubles.areEndedBy(run)) {
            Alert alert = announcer.word(
                    Alert.Kind.RECOVERED, job, run.id(), run.slot(), Texts.text("engine.alert.recovered"), Impact.NONE);
            ledger.change(() -> {
                troubles.end(run);
                announcer.tell(job, audience, alert, alert.id());
            });
        }
    }

    private void tellFailure(JobEntry job, Run run, Audience audience) {
        Invocations invocations = ledger.invocations().of(run.id());
        List<NodeResult> nodes = nodes(
                invocations,
                node -> node.outcome() == Outcome.ERROR || node.status().equals(NodeResult.INTERRUPTED));
        boolean graphed = invocations.all().stream().anyMatch(invocation -> invocation.graphHash() != null);
        Impact impact = graphed && !nodes.isEmpty() || run.trigger() == RunTrigger.MANUAL
                ? announcer.impact(invocations, nodes)
                : announcer.impact(job, nodes);
        Alert.Kind kind = run.status() == RunStatus.INTERRUPTED ? Alert.Kind.INTERRUPTED : Alert.Kind.FAILED;
        Alert alert = announcer.word(kind, job, run.id(), run.slot(), summary(run, nodes), impact);
        Stream<String> causes = nodes.isEmpty() || run.stop() != null || kind == Alert.Kind.INTERRUPTED
                ? Stream.of(essence(run.error()))
                : nodes.stream().map(node -> node.id() + " " + essence(node.message()));
        String subject = subject(kind, causes);
        ledger.change(() -> {
            announcer.tell(job, audience, alert, subject);
            troubles.note(run);
            ledger.alerts().setJudged(List.of(run.id()));
        });
    }

    /** The run's error, unless that only repeats the message of a node. */
    private String summary(Run run, List<NodeResult> nodes) {
        String error = Objects.toString(run.error(), Texts.text("engine.alert.failed"));
        boolean repeats = nodes.stream()
                .map(NodeResult::message)
                .anyMatch(message -> message != null && !message.isBlank() && error.contains(message.strip()));
        int retries = ledger.alerts().attempt(run.id());
        List<String> sentences = new ArrayList<>();
        if (run.trigger() == RunTrigger.MANUAL) {
            sentences.add(Texts.text("engine.alert.manualRun", run.command()));
        }
        if (retries > 0) {
            sentences.add(Texts.text("engine.alert.automaticRetry", retries));
        }
        sentences.add(repeats ? failed(nodes.size()) : error);
        return String.join(" ", sentences);
    }

    private static String failed(int nodes) {
        return nodes == 1 ? Texts.text("engine.alert.nodeFailed") : Texts.text("engine.alert.nodesFailed", nodes);
    }

    private List<NodeResult> nodes(Invocations invocations, Predicate<NodeResult> which) {
        return invocations.lastAttempts().stream()
                .flatMap(invocation -> ledger.invocations().nodes(invocation.id()).stream())
                .filter(which)
                .toList();
    }

    private static String essence(@CheckForNull String message) {
        return DETAIL.matcher(Objects.toString(message, "")).replaceAll("");
    }

    private static String subject(Alert.Kind kind, Stream<String> causes) {
        Fingerprint fingerprint = new Fingerprint().add(kind.word());
        causes.distinct().sorted().forEach(fingerprint::add);
        return fingerprint.hex();
    }
}
