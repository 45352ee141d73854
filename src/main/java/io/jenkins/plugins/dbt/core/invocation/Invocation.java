package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Metadata;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.harvest.Harvest;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.process.Event;
import io.jenkins.plugins.dbt.core.process.Patience;
import io.jenkins.plugins.dbt.core.process.Progress;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The steps of one invocation at a prepared site: packages, the selection of a retry, dbt itself, its artifacts. */
final class Invocation implements AutoCloseable {
    private final HostLink link;
    private final Workspace workspace;
    private final Site site;
    private final Observer observer;
    private final DbtProcess process;
    private final PackageInstaller installer;

    private record Close(ControlFolder control) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException, InterruptedException {
            control.close();
            return true;
        }
    }

    private record IsDiskFull(ControlFolder control) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            return control.isDiskFull();
        }
    }

    Invocation(HostLink link, Workspace workspace, Site site, Observer observer, Patience patience) {
        this.link = link;
        this.workspace = workspace;
        this.site = site;
        this.observer = observer;
        this.process = new DbtProcess(link, workspace, site, patience);
        this.installer = new PackageInstaller(link, process, site, workspace, observer, patience.lease());
    }

    /** The caller turns the status into {@code STOPPED} if a stop was asked for. */
    InvocationResult run(Request request, boolean slotVarsOnlyIfRead) throws IOException {
        DbtCommand command = request.commandWithWindow();
        if (command.subcommand() == Subcommand.DEPS) {
            Optional<DbtProcess.Exit> exit = installer.reinstall(command);
            return exit.isPresent() ? conclude(command, exit.get(), harvest -> Optional.empty()) : notRun(null);
        }
        Optional<String> failure = command.subcommand().needsPackages() ? installer.ensure(command) : Optional.empty();
        if (failure.isPresent() || link.isStopped()) {
            return notRun(failure.orElse(null));
        }
        // Only now, as the packages are among the files that decide it.
        SlotPassing.Choice choice = SlotPassing.choose(link, workspace, site, request, slotVarsOnlyIfRead);
        if (!choice.log().isEmpty()) {
            observer.console(workspace.masker().mask(choice.log()));
        }
        DbtCommand chosen = request.commandWithWindow(choice.way());
        Set<String> done = request.alreadyDone();
        InvocationResult result =
                done != null && !done.isEmpty() && command.canRetry() ? retry(chosen, done) : runWhole(chosen);
        CacheStamp stamp = choice.stamp();
        if (stamp != null) {
            link.call(stamp);
        }
        if (choice.way().refersToVariables() && (result.status() != Status.SUCCESS || link.isStopped())) {
            link.call(new WriteOutSlot(site.target(), request.window(), choice.way()));
        }
        return result;
    }

    /** Gives why there is no cache for the slot, or nothing if there is one now. {@code written} is without the slot. */
    Optional<String> parseAhead(DbtCommand written, DbtCommand parse) throws IOException {
        Optional<String> failure = installer.ensure(parse);
        if (failure.isPresent() || link.isStopped()) {
            return failure;
        }
        Set<String> variables = link.call(new ParseAhead.Inspect(SlotVarSearch.of(workspace, written)));
        DbtProcess.Exit exit = process.run(ParseAhead.aside(parse, site), observer);
        failure = Verdict.ofProcess(exit, List.of(), workspace.executable());
        if (failure.isEmpty() && !link.isStopped()) {
            link.call(new ParseAhead.Keep(ParseCache.of(workspace, parse), site.control(), variables));
        }
        return failure.map(cause -> Texts.text("invocation.parseFailed", cause));
    }

    /** @param command from {@link SqlProject} */
    InvocationResult runSql(DbtCommand command) throws IOException {
        return SqlOutcome.of(process.run(site.place(command), observer), link.isStopped(), workspace.executable());
    }

    private InvocationResult runWhole(DbtCommand command) throws IOException {
        DbtProcess.Exit exit = process.run(site.place(command), observer);
        return conclude(command, exit, harvest -> Verdict.ofEmptySelection(command, harvest.selectors()));
    }

    private InvocationResult retry(DbtCommand command, Set<String> alreadyDone) throws IOException {
        observer.console(Texts.text("invocation.retry.listing") + "\n");
        DbtProcess.Exit listing = process.run(site.place(Retry.listing(command)), new Observer() {});
        Optional<String> failure = Verdict.ofProcess(listing, List.of(), workspace.executable())
                .or(() -> Verdict.ofCriteria(command, listing.progress()));
        if (failure.isPresent() || link.isStopped()) {
            return notRun(failure.orElse(null));
        }
        Retry.Listing nodes = link.call(new Retry.WriteRemainder(site.control(), alreadyDone, workspace.secrets()));
        // Output that names no node is no proof that all are done.
        if (nodes.listed() == 0) {
            return runWhole(command);
        }
        observer.leftOut(nodes.done());
        DbtProcess.Exit exit = process.run(Retry.narrow(site.place(command), site, workspace.env()), observer);
        return conclude(command, exit, harvest -> Verdict.ofEmptyRetry(harvest.hooks(), alreadyDone));
    }

    /** Reads the artifacts and gives the verdict, in which {@code ifEmpty} judges a run without a single node. */
    private InvocationResult conclude(
            DbtCommand command, DbtProcess.Exit exit, Function<Harvest, Optional<String>> ifEmpty) throws IOException {
        Progress progress = exit.progress();
        String loggedId = progress.began().map(Event.Began::invocationId).orElse(null);
        Harvest harvest = link.call(new Collect(site, command.subcommand(), loggedId, workspace.secrets()));
        harvest.notes().forEach(note -> observer.console(note + "\n"));
        harvest.metadata().map(Metadata::invocationId).ifPresent(observer::identified);
        new Delivery(link, observer, workspace.secrets()).deliver(harvest, command.subcommand());
        List<NodeResult> nodes = progress.settle(harvest.nodes());
        Optional<String> error = Verdict.ofProcess(exit, nodes, workspace.executable())
                .or(() -> Verdict.ofCriteria(command, progress))
                .or(() ->
                        nodes.isEmpty() && (loggedId != null || !harvest.kept().isEmpty())
                                ? ifEmpty.apply(harvest)
                                : Optional.empty());
        if (exit.code() != 0 && link.call(new IsDiskFull(site.control()))) {
            error = error.map(Verdict::onFullDisk);
        }
        return new InvocationResult(
                error.isPresent() ? Status.FAILED : Status.SUCCESS,
                exit.code(),
                error.orElse(null),
                nodes,
                command.subcommand().builds(),
                progress.dbtVersion()
                        .or(() -> harvest.metadata().map(Metadata::dbtVersion))
                        .orElse(null),
                progress.peakBytes(),
                progress.memory(),
                harvest.graphHash(),
                harvest.hasNewGraph(observer::knowsGraph) ? link.call(harvest.readGraph(workspace.secrets())) : null,
                harvest.artifactNames());
    }

    private static InvocationResult notRun(@CheckForNull String error) {
        return InvocationResult.withoutDbt(Status.FAILED, error);
    }

    /** Also stops a dbt that is still running because something here has failed. */
    @Override
    public void close() throws IOException {
        link.call(new Close(site.control()));
    }
}
