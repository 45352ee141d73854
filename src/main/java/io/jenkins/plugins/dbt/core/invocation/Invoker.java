package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.BadInputException;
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

    /** With another time from SIGINT to the kill than 30 seconds. */
    public Invoker(Host host, Workspace workspace, Observer observer, Duration grace) {
        this(host, workspace, observer, new Patience(grace, Patience.DEFAULT.lease()));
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
        Workspace ready = workspace.forInvocation(request.window());
        Masker masker = new Masker(ready.secrets());
        try (HostLink link = new HostLink(host, observer, patience.grace())) {
            InvocationResult result = attempt(link, ready, request, slotVarsOnlyIfRead);
            String error = result.error();
            return link.isStopped()
                    ? result.with(InvocationResult.Status.STOPPED, null)
                    : result.with(result.status(), error == null ? null : masker.mask(error));
        }
    }

    private InvocationResult attempt(HostLink link, Workspace ready, Request request, boolean slotVarsOnlyIfRead)
            throws IOException {
        try {
            DbtCommand command = request.commandWithWindow();
            Site site = link.call(new Prepare(
                    command, ready.projectDir(), ready.profilesDir(), ready.scratchDir(), request.lane(), ready.env()));
            try (Invocation invocation = new Invocation(link, ready, site, observer, patience)) {
                boolean optional = slotVarsOnlyIfRead && !request.eventTime() && !command.equals(request.command());
                return invocation.run(command, optional ? request.command() : null, request.alreadyDone());
            }
        } catch (BadInputException e) {
            return InvocationResult.withoutDbt(InvocationResult.Status.FAILED, e.getMessage());
        }
    }
}
