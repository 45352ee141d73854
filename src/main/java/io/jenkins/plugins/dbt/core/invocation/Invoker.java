package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.process.Patience;
import java.io.IOException;
import java.time.Duration;

/**
 * Runs dbt commands in a workspace. It lives on the controller, and reaches the workspace only through its host.
 *
 * <p>To stop an invocation, interrupt the thread that is in {@link #invoke}.
 */
public final class Invoker {
    /** How long a dbt process lives on at most once the controller has lost touch with it. */
    public static final Duration LONGEST_ORPHAN = Patience.DEFAULT.lease().plus(Patience.DEFAULT.grace());

    private final Host host;
    private final Workspace workspace;
    private final Observer observer;
    private final Patience patience;

    public Invoker(Host host, Workspace workspace, Observer observer) {
        this(host, workspace, observer, Patience.DEFAULT);
    }

    Invoker(Host host, Workspace workspace, Observer observer, Patience patience) {
        this.host = host;
        this.workspace = workspace;
        this.observer = observer;
        this.patience = patience;
    }

    /**
     * Installs packages if need be, runs the command, and returns when no process of it is left. An interrupt gives the
     * status {@code STOPPED}, and is cleared.
     *
     * @throws IOException if the host is lost, in which case dbt stops itself within about a minute
     */
    public InvocationResult invoke(Request request) throws IOException {
        return invoke(request, false);
    }

    /** @param slotVarsOnlyIfRead leaves the slot out of {@code --vars} where the project cannot read it from there */
    public InvocationResult invoke(Request request, boolean slotVarsOnlyIfRead) throws IOException {
        return invoke(request, (link, ready) -> {
            try (Invocation invocation = open(link, ready, request.commandWithWindow(), request.lane())) {
                return invocation.run(request, slotVarsOnlyIfRead);
            }
        });
    }

    /**
     * Installs packages and parses, so that the same request finds that done when it is invoked. It fails, with the
     * end of a sentence for an error, wherever the request has to parse by itself.
     */
    public InvocationResult parseAhead(Request request) throws IOException {
        return invoke(request, (link, ready) -> {
            DbtCommand parse = ParseAhead.parseFor(request.commandWithWindow())
                    .orElseThrow(() -> new BadInputException(Texts.text("source.why.flag") + "."));
            try (Invocation invocation = open(link, ready, parse, request.lane())) {
                return invocation
                        .parseAhead(request.command(), parse)
                        .map(why -> InvocationResult.withoutDbt(InvocationResult.Status.FAILED, why))
                        .orElseGet(() -> InvocationResult.withoutDbt(InvocationResult.Status.SUCCESS, null));
            }
        });
    }

    /** Runs SQL in the same way. The request's command only says which project, profile and target are meant. */
    public InvocationResult invoke(Request request, SqlTask task) throws IOException {
        return invoke(request, (link, ready) -> {
            DbtCommand command = link.call(new SqlProject(
                    task,
                    request.command(),
                    ready.projectDir(),
                    ready.profilesDir(),
                    ready.scratchDir(),
                    request.lane(),
                    ready.env()));
            try (Invocation invocation = open(link, ready, command, request.lane())) {
                return invocation.runSql(command);
            }
        });
    }

    private InvocationResult invoke(Request request, Attempt attempt) throws IOException {
        Workspace ready = workspace.forInvocation(request.window());
        try (HostLink link = new HostLink(host, observer, patience.grace())) {
            InvocationResult result;
            try {
                result = attempt.make(link, ready);
            } catch (BadInputException e) {
                result = InvocationResult.withoutDbt(InvocationResult.Status.FAILED, e.getMessage());
            }
            String error = result.error();
            return link.isStopped()
                    ? result.with(InvocationResult.Status.STOPPED, null)
                    : result.with(
                            result.status(),
                            error == null ? null : ready.masker().mask(error));
        }
    }

    private Invocation open(HostLink link, Workspace ready, DbtCommand command, int lane) throws IOException {
        Site site = link.call(
                new Prepare(command, ready.projectDir(), ready.profilesDir(), ready.scratchDir(), lane, ready.env()));
        return new Invocation(link, ready, site, observer, patience);
    }

    @FunctionalInterface
    private interface Attempt {
        InvocationResult make(HostLink link, Workspace ready) throws IOException;
    }
}
