#include "annotate/source_notes.h"

#define REMEDY "; name the tree that was built with --source"

uint32_t source_note(struct names *texts, const struct source_file *file, const char *run)
{
	const char *older = file->dated_by_profile ? "profile" : "binary";

	switch (file->status) {
	case SOURCE_VERIFIED:
		break;
	case SOURCE_UNCHECKED:
		return names_format(texts,
				    "Run '%s' has no checksum or time to show that %s is what ran.",
				    run, file->path);
	case SOURCE_NEWER_CHOSEN:
		return names_format(
			texts,
			"%s is newer than the %s of run '%s', which has no checksum for it. "
			"It is shown only because --source names its tree.",
			file->path, older, run);
	case SOURCE_NEWER:
		return names_format(
			texts, "%s is newer than the %s of run '%s', so it is not shown" REMEDY ".",
			file->path, older, run);
	case SOURCE_DIFFERENT:
		return names_format(
			texts,
			"%s is not the text that was built for run '%s' (%s), so it is not "
			"shown" REMEDY ".",
			file->path, run,
			file->version.checksum.known ? "its checksum differs" : "it is too short");
	case SOURCE_MISSING:
		return names_format(texts, "%s of run '%s' was not found" REMEDY ".", file->path,
				    run);
	}
	return 0;
}
