package io.jenkins.plugins.dbt.core.invocation;

import java.io.IOException;
import java.time.Duration;

public final class Invoker {
    public Invoker(Host host, Workspace workspace, Observer observer) {}
    public Invoker(Host host, Workspace workspace, Observer observer, Duration grace) {}
    public InvocationResult invoke(Request request) throws IOException { throw new UnsupportedOperationException(); }
}
