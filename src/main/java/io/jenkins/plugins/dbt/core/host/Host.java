package io.jenkins.plugins.dbt.core.host;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** The machine that holds a workspace. Every method throws {@link IOException} when that machine is lost. */
public interface Host {

    /** Runs the task in a JVM that sees the workspace's files, but perhaps not the processes of {@link #launch}. */
    <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException;

    /**
     * Starts a process, perhaps in a container. Its own output is of no interest, and it reads no input.
     *
     * @param env added to the host's own environment, with values taken literally
     */
    Started launch(List<String> argv, Map<String, String> env, String directory)
            throws IOException, InterruptedException;

    /** Streams a file of the host, and leaves {@code out} open. */
    void copy(String remoteFile, OutputStream out) throws IOException, InterruptedException;

    /** A process of the host. */
    @FunctionalInterface
    interface Started {
        /** Waits for the exit code. The invoker calls this on a thread of its own, which it never interrupts. */
        int join() throws IOException, InterruptedException;
    }
}
