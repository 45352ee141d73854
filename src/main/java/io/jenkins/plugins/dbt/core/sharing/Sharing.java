package io.jenkins.plugins.dbt.core.sharing;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Intent;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.DebugReport;
import io.jenkins.plugins.dbt.core.process.DebugReport.Reach;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.source.VariablesRead;
import io.jenkins.plugins.dbt.core.source.WindowRead;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One run's part in its project: it leaves out the models that another job has built for its slot, and notes those
 * that it builds. Data tests are never left out, so a run passes, warns and fails as it would alone.
 */
public final class Sharing {
    private static final int NAMED_MODELS = 20;

    private final Ledger ledger;
    private final Host host;
    private final Run run;
    private final SharedModels.Memory memory;
    private final SharedModels.Version version;
    private final List<Intent> plan;
    private final Consumer<String> console;
    private final Set<String> models = new HashSet<>();
    private Map<String, BuiltModels.Batch> offered = Map.of();

    /** What {@link VariablesRead} gave. */
    private String variables = "";

    Sharing(
            Ledger ledger,
            Host host,
            Run run,
            SharedModels.Memory memory,
            List<DbtCommand> plan,
            String setting,
            Consumer<String> console) {
        this.ledger = ledger;
        this.host = host;
        this.run = run;
        this.memory = memory;
        this.version = SharedModels.Version.of(run, setting);
        this.plan = plan.stream().map(Intent::new).toList();
        this.console = console;
    }

    /** The nodes that the request need not run, if there are any. */
    public Optional<Set<String>> doneNodes(Workspace workspace, Request request) throws IOException {
        if (recipe(workspace, request).isPresent()) {
            try {
                variables = host.call(new VariablesRead(workspace));
            } catch (InterruptedException stop) {
                // The stop is meant for the command that follows.
                Thread.currentThread().interrupt();
                return Optional.empty();
            }
        }
        Optional<String> recipe = recipe(workspace, request).filter(present -> isFirstRunOfSlot());
        Predicate<BuiltModels.Batch> fits = batch -> batch.jobId() != run.jobId()
                && recipe.equals(Optional.of(batch.recipe()))
                && (batch.window() == null || batch.window().equals(request.window()));
        offered = reusable(request, fits);
        if (!offered.isEmpty()) {
            Reach reach = reach(workspace, request);
            String agent = agent();
            offered = reusable(
                    request,
                    fits.and(batch -> reach == Reach.EVERY_AGENT
                            || reach == Reach.ONE_AGENT && Objects.equals(agent, batch.agent())));
        }
        Set<String> done = new HashSet<>(offered.keySet());
        offered.values().forEach(batch -> done.addAll(batch.hooks()));
        return done.isEmpty() ? Optional.empty() : Optional.of(done);
    }

    private Map<String, BuiltModels.Batch> reusable(Request request, Predicate<BuiltModels.Batch> fits) {
        Set<String> types = new Intent(request.command()).builtTypes();
        Map<String, BuiltModels.Batch> found = new HashMap<>(memory.built().reusable(fits));
        found.keySet().removeIf(id -> !types.contains(NodeIds.type(id)));
        return found;
    }

    private boolean isFirstRunOfSlot() {
        Instant slot = run.window().orElseThrow().end();
        return run.trigger() == RunTrigger.BACKFILL
                ? ledger.find().statusesBySlot(run.jobId(), slot, slot.plusMillis(1)).get(slot).stream()
                        .noneMatch(status -> status == RunStatus.SUCCESS || status.isFailure())
                : SharedModels.mayShare(run);
    }

    /** Empty where a model may come out otherwise than in another job that has the same recipe. */
    private Optional<String> recipe(Workspace workspace, Request request) {
        Window window = request.window();
        String context = new Intent(request.command()).context();
        // A var that reads the environment is written alike in two jobs, and need not have the same value.
        if (window == null
                || context.contains("env_var")
                || run.commit() == null
                || plan.isEmpty()
                || !plan.stream().allMatch(Intent::isOrdinary)) {
            return Optional.empty();
        }
        Fingerprint recipe = new Fingerprint()
                .add(run.commit())
                .add(version.setting())
                .add(variables)
                .add(window.end().toString())
                .add(Boolean.toString(request.eventTime()))
                .add(context);
        new TreeMap<>(workspace.env()).forEach((name, value) -> {
            if (name.startsWith("DBT_") && !name.equals("DBT_SLOT_START")) {
                recipe.add(name).add(value);
            }
        });
        return Optional.of(recipe.hex());
    }

    /** Costs a dbt process, so it is asked once for each version of a job, and only when there is something to gain. */
    private Reach reach(Workspace workspace, Request request) throws IOException {
        SharedModels.Learnt<Reach> known = memory.reaches().get(run.jobId());
        if (known != null && known.version().equals(version)) {
            return known.fact();
        }
        DebugReport report = new DebugReport();
        Observer reader = new Observer() {
            @Override
            public void console(String text) {
                report.add(text);
            }
        };
        DbtCommand test = new Intent(request.command()).connectionTest();
        InvocationResult result = new Invoker(host, workspace, reader)
                .invoke(new Request(test, request.window(), false, null, request.lane()));
        if (result.status() == InvocationResult.Status.STOPPED) {
            // The invoker has cleared the interrupt, which is meant for the command that follows as well.
            Thread.currentThread().interrupt();
            return Reach.ONE_WORKSPACE;
        }
        Reach reach = report.reach(workspace.env().getOrDefault("WORKSPACE", workspace.projectDir()));
        memory.reaches().put(run.jobId(), new SharedModels.Learnt<>(version, reach));
        return reach;
    }

    /** Is told which of the done nodes the command selects. */
    public void leftOut(List<String> ids) {
        Map<Long, List<String>> byRun = new TreeMap<>();
        for (String id : ids.stream().filter(offered::containsKey).sorted().toList()) {
            models.add(id);
            byRun.computeIfAbsent(offered.get(id).runId(), key -> new ArrayList<>())
                    .add(NodeIds.name(id));
        }
        byRun.forEach((runId, names) -> {
            int more = names.size() - NAMED_MODELS;
            String named = names.stream().limit(NAMED_MODELS).collect(Collectors.joining(", "));
            String line = more > 0
                    ? Texts.text("sharing.leftOutAndMore", runId, named, more)
                    : Texts.text("sharing.leftOut", runId, named);
            console.accept(line + System.lineSeparator());
        });
    }

    public void record(Workspace workspace, Request request, InvocationResult result) {
        List<NodeResult> touched = result.nodes().stream()
                .filter(node -> result.built() && Intent.BUILT_TYPES.contains(node.type()))
                .filter(node -> node.outcome() != Outcome.SKIPPED)
                .toList();
        List<NodeResult> hooks = result.nodes().stream()
                .filter(node -> NodeIds.isHook(node.id()))
                .toList();
        models.addAll(ids(touched));
        memory.built().forget(ids(touched));
        if (!new Intent(request.command()).isOrdinary()) {
            forgetBuilt();
        }
        Optional<String> recipe = recipe(workspace, request);
        if (recipe.isPresent() && !touched.isEmpty() && succeeded(hooks).size() == hooks.size()) {
            Window window = mayReadWindow(workspace, request) ? request.window() : null;
            BuiltModels.Batch batch =
                    new BuiltModels.Batch(run.id(), run.jobId(), recipe.get(), window, agent(), ids(hooks));
            ledger.graphs()
                    .find(result.graphHash())
                    .ifPresent(graph -> memory.built().add(batch, proven(result, graph), graph));
        }
    }

    /** An hourly and a daily job have the same slot at midnight, and different windows. */
    private boolean mayReadWindow(Workspace workspace, Request request) {
        try {
            return request.eventTime() || host.call(new WindowRead(workspace, request.command()));
        } catch (IOException unknown) {
            return true;
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** dbt runs a unit test only together with its model, so a model is not done until those have passed. */
    private static Set<String> proven(InvocationResult result, Graph graph) {
        Set<String> passed = ids(succeeded(result.nodes()));
        Set<String> proven = new HashSet<>(passed);
        proven.removeIf(id -> !Intent.BUILT_TYPES.contains(NodeIds.type(id)));
        graph.nodes().stream()
                .filter(node -> node.type().equals("unit_test") && !passed.contains(node.id()))
                .forEach(test -> test.parents().forEach(proven::remove));
        return proven;
    }

    /** Nobody knows what has been done to the warehouse, as after a SQL script or the loss of the agent. */
    public void forgetBuilt() {
        memory.built().forgetAll();
    }

    /** The whole plan has succeeded, and so has shown which models the job builds. */
    public void completed(Workspace workspace) {
        boolean usual =
                Objects.equals(run.planId(), ledger.jobs().get(run.jobId()).planId());
        boolean fixed = plan.stream().allMatch(intent -> intent.hasFixedSelection(workspace.env()));
        if (usual && fixed && run.trigger() != RunTrigger.RETRY) {
            // A model may be enabled only for some slots.
            Optional.ofNullable(memory.models().get(run.jobId()))
                    .filter(earlier -> earlier.version().equals(version))
                    .ifPresent(earlier -> models.addAll(earlier.fact()));
            memory.models().put(run.jobId(), new SharedModels.Learnt<>(version, Set.copyOf(models)));
        }
    }

    @CheckForNull
    private String agent() {
        return ledger.find().details(run.id()).agent();
    }

    private static List<NodeResult> succeeded(List<NodeResult> nodes) {
        return nodes.stream().filter(node -> node.outcome() == Outcome.OK).toList();
    }

    private static Set<String> ids(List<NodeResult> nodes) {
        return nodes.stream().map(NodeResult::id).collect(Collectors.toSet());
    }
}
