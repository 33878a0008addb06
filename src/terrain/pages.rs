//! Memory for a whole map.

/// `None` if there is not enough. Zeroed pages are mapped on first use, so this makes no pass over them.
pub fn zeroed_samples(count: usize) -> Option<Vec<f32>> {
    let mut samples = bytemuck::try_zeroed_vec(count).ok()?;
    ask_for_large_pages(&mut samples);
    Some(samples)
}

/// A road crosses a row, and so a small page, with every sample. Large pages also make loading quicker.
#[cfg(target_os = "linux")]
fn ask_for_large_pages(samples: &mut [f32]) {
    const PAGE_BYTES: usize = 2 << 20;
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(samples);
    let skipped = bytes.as_ptr().align_offset(PAGE_BYTES).min(bytes.len());
    let whole_pages = bytes[skipped..].as_chunks_mut::<PAGE_BYTES>().0;
    // SAFETY: the range is borrowed from our own allocation, and this advice changes no contents. It may be refused.
    unsafe { libc::madvise(whole_pages.as_mut_ptr().cast(), size_of_val(whole_pages), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_large_pages(_: &mut [f32]) {}
