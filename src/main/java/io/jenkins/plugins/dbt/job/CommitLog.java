package io.jenkins.plugins.dbt.job;

import hudson.model.Run;
import hudson.model.User;
import hudson.scm.ChangeLogSet;
import io.jenkins.plugins.dbt.agent.GitCommit;
import io.jenkins.plugins.dbt.core.host.Masker;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.kohsuke.stapler.export.Exported;

/** The commits of a build, newest first, as Jenkins' pages, its API and its mails take them. */
public final class CommitLog extends ChangeLogSet<CommitLog.Commit> {
    private final List<Commit> commits;

    CommitLog(Run<?, ?> build, List<Saved> saved) {
        super(build, null);
        commits = saved.stream().map(one -> new Commit(this, one)).toList();
    }

    @Override
    public boolean isEmptySet() {
        return commits.isEmpty();
    }

    @Override
    public Iterator<Commit> iterator() {
        return commits.iterator();
    }

    @Override
    public String getKind() {
        return "git";
    }

    /** A commit in {@code build.xml}. */
    static final class Saved {
        private final String id;
        private final String author;
        private final String subject;
        private final long millis;
        private final List<String> paths;

        Saved(GitCommit commit, Masker masker) {
            id = commit.change().commit();
            author = commit.change().author();
            subject = masker.mask(commit.change().message());
            millis = commit.change().at().toEpochMilli();
            paths = new ArrayList<>(commit.paths());
        }
    }

    public static final class Commit extends ChangeLogSet.Entry {
        private final Saved saved;

        private Commit(CommitLog log, Saved saved) {
            this.saved = saved;
            setParent(log);
        }

        @Override
        public String getCommitId() {
            return saved.id;
        }

        @Override
        public long getTimestamp() {
            return saved.millis;
        }

        @Override
        public String getMsg() {
            return saved.subject;
        }

        @Exported
        public String getAuthorName() {
            return saved.author;
        }

        @Override
        public User getAuthor() {
            return saved.author.isBlank() ? User.getUnknown() : User.getOrCreateByIdOrFullName(saved.author);
        }

        @Override
        public List<String> getAffectedPaths() {
            return List.copyOf(saved.paths);
        }
    }
}
