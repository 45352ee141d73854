package io.jenkins.plugins.dbt.core.host;

import java.io.IOException;
import java.io.Serializable;

/**
 * Work for the JVM beside a workspace. The task and its result cross the network, so a result holds only this
 * plugin's classes and plain JDK values.
 */
@FunctionalInterface
public interface HostTask<T extends Serializable> extends Serializable {
    T run() throws IOException, InterruptedException;
}
