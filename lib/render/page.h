/*
 * A report for people: headings, notes and grids, which text, Markdown and HTML each write their
 * way. Text is added to page->line, and may hold any bytes; a page_end function then takes it as a
 * heading, a note, a cell or a remark.
 */
#ifndef RENDER_PAGE_H
#define RENDER_PAGE_H

#include "render/short_sources.h"
#include "render/view.h"

enum column_kind {
	COLUMN_NAME,
	COLUMN_STACK, /* a name whose end matters most */
	COLUMN_PATH,  /* the same, and cut only at a slash */
	COLUMN_NUMBER,
	COLUMN_WORD,
};

/* When a grid is too wide, columns go in this order. */
enum importance {
	DECORATION,
	DETAIL,
	USEFUL,
	ESSENTIAL,
};

enum tone {
	TONE_PLAIN,
	TONE_GOOD,
	TONE_BAD,
	TONE_DOUBT,
};

enum {
	MAX_TITLE = 16, /* how far a title may widen its columns */
};

struct grid_column {
	struct span label;
	enum column_kind kind;
	enum importance importance;
	struct span title; /* of the run; it stands over all the columns of its group */
	size_t group;
	size_t width; /* for the format to set; 0 leaves the column out */
};

struct grid_cell {
	struct span text;
	enum tone tone;
	bool is_name; /* it comes from input */
};

/* A sentence about one row, to stand under it. */
struct grid_remark {
	size_t row;
	struct span text;
	size_t code_size; /* of the text's end, where that is source code */
};

/* The name columns come first. Every text is valid UTF-8 without controls. */
struct grid {
	ARRAY(struct grid_column) columns;
	ARRAY(struct grid_cell) cells;	   /* row by row */
	ARRAY(struct grid_remark) remarks; /* in order of row */
	struct arena texts;
	size_t footer_rows;
	const struct table *table;	/* whose rows it names, or NULL */
	struct short_sources sources;	/* of that table, if it has the key */
	const struct finding *findings; /* one for each row, or NULL */
};

static inline size_t grid_rows(const struct grid *grid)
{
	return grid->columns.count ? grid->cells.count / grid->columns.count : 0;
}

static inline const struct grid_cell *grid_cell(const struct grid *grid, size_t row, size_t column)
{
	return &grid->cells.items[row * grid->columns.count + column];
}

/* Whether it is a name column, or any row has text in it. */
bool grid_uses(const struct grid *grid, size_t column);

enum block_kind {
	NO_BLOCK,
	HEADING_BLOCK,
	NOTE_BLOCK,
	GRID_BLOCK,
};

/* Set the first three fields and zero the rest. */
struct page {
	const struct view *view;
	void (*write_text)(struct page *page, enum block_kind kind, struct span text);
	void (*write_grid)(struct page *page, struct grid *grid);
	struct buffer line, scratch;
	struct grid grid;
	enum block_kind last; /* that was written */
};

/* The text as escape_text spells it. It lasts until the next call. */
struct span page_escape(struct page *page, struct span text);

void page_end_text(struct page *page, enum block_kind kind);
/* These add to the line as printf does, and end it. */
#define page_heading(page, ...)                                                                    \
	(buffer_printf(&(page)->line, __VA_ARGS__), page_end_text(page, HEADING_BLOCK))
#define page_note(page, ...)                                                                       \
	(buffer_printf(&(page)->line, __VA_ARGS__), page_end_text(page, NOTE_BLOCK))

void page_add_column(struct page *page, struct span label, enum column_kind kind,
		     enum importance importance);
/* Puts the last column under a title. */
void page_add_title(struct page *page, struct span title, size_t group);

/* Each adds to the line, and ends the cell. */
void page_end_cell(struct page *page, const char *text, enum tone tone);
void page_end_name(struct page *page, struct span name);
/* Of the last row, which must be whole. */
void page_end_remark(struct page *page);

/* The same for a remark that is source code from this offset of the line on. */
void page_end_code_remark(struct page *page, size_t code_start);
/* Writes the grid, and starts a new one. */
void page_end_grid(struct page *page);

/* Each lays out a whole page: a report, a gate's findings, or a trend's changes. */
void summary_write(struct page *page);
void findings_write(struct page *page);
void changes_write(struct page *page);

void page_release(struct page *page);

#endif
