package io.jenkins.plugins.dbt.agent;

import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.dbt.core.run.Change;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import jenkins.agents.ControllerToAgentFileCallable;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/** The agent's side of {@link GitCheckout#changes}. */
record ChangesOnAgent(String fromCommit, String toCommit) implements ControllerToAgentFileCallable<List<Change>> {
    private static final int MAX_CHANGES = 50;
    private static final int MAX_CODE_POINTS = 300;

    @Override
    public List<Change> invoke(File workspace, VirtualChannel channel) throws IOException {
        List<Change> changes = new ArrayList<>();
        try (Git git = Git.open(workspace)) {
            ObjectId from = CheckoutOnAgent.findCommit(git.getRepository(), fromCommit);
            ObjectId to = CheckoutOnAgent.findCommit(git.getRepository(), toCommit);
            if (from != null && to != null) {
                for (RevCommit commit :
                        git.log().addRange(from, to).setMaxCount(MAX_CHANGES).call()) {
                    changes.add(new Change(
                            commit.name(),
                            cut(commit.getAuthorIdent().getName()),
                            cut(commit.getShortMessage()),
                            Instant.ofEpochSecond(commit.getCommitTime())));
                }
            }
        } catch (GitAPIException e) {
            throw new IOException(e.getMessage(), e);
        }
        return changes;
    }

    private static String cut(String text) {
        return text.codePointCount(0, text.length()) <= MAX_CODE_POINTS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CODE_POINTS)) + "…";
    }
}
